package io.keyway.sqltests.profile;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.keyway.engine.servers.DynamoServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of docs/unknown-table.md. In their output, the page's … is any text. */
class GuideTest {
  private static final String URL = "jdbc:keyway:file:guide";

  /** A command, which goes on after a backslash or within quotes, and what it prints. */
  private static final Pattern STEP =
      Pattern.compile("(?ms)^\\$ \\./keyway ((?:\"[^\"]*\"|\\\\\n|[^\"\n])*)\n(.*?)(?=^\\$ |^```)");

  private static final Pattern ARGUMENT = Pattern.compile("\"([^\"]*)\"|[^\\s\\\\]+");
  private static final Pattern EXCERPT = Pattern.compile("(?s)```sql\n(.*?)```");

  @TempDir Path folder;

  @Test
  void embedded() throws IOException {
    follow("jdbc:keyway:file:" + folder.resolve("guide"));
  }

  @Test
  void onMoto() throws IOException {
    follow(DynamoServer.url(DynamoServer.MOTO.emptied()));
  }

  private void follow(String url) throws IOException {
    String guide = Files.readString(Path.of("../docs/unknown-table.md")).replace("\r\n", "\n");
    List<MatchResult> steps = STEP.matcher(guide).results().toList();
    assertThat(steps).hasSize(Splitter.on("./keyway ").splitToList(guide).size() - 1).isNotEmpty();
    for (MatchResult step : steps) {
      String[] arguments =
          ARGUMENT
              .matcher(step.group(1))
              .results()
              .map(word -> located(word.group(1) == null ? word.group() : word.group(1), url))
              .toArray(String[]::new);
      String shown =
          Splitter.on('…').splitToStream(step.group(2)).map(Pattern::quote).collect(joining(".*"));
      assertThat(CommandRun.of(arguments).succeeded()).as(step.group(1)).matches("(?s)" + shown);
    }
    assertThat(Files.readString(folder.resolve("app.sql")))
        .contains(EXCERPT.matcher(guide).results().map(excerpt -> excerpt.group(1)).toList());
  }

  /** Puts the guide's database and files in this test's own places. */
  private String located(String argument, String url) {
    if (argument.startsWith("docs/")) {
      return "../" + argument;
    }
    return Pattern.compile("\\w+\\.sql")
        .matcher(argument)
        .replaceAll(file -> Matcher.quoteReplacement(folder.resolve(file.group()).toString()))
        .replace(URL, url);
  }
}
