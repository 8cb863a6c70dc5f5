package io.keyway.sqltests.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs a benchmark in a JVM of its own, and collects the figures that it reports. */
final class Fork {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final Path DATA = Path.of("target", "benchmark", "data");

  private Fork() {}

  static Map<String, Double> run(Class<?> program, String heap, Object... arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                JAVA,
                "-Xms" + heap,
                "-Xmx" + heap,
                "-XX:+AlwaysPreTouch",
                "-cp",
                System.getProperty("java.class.path"),
                program.getName()));
    Arrays.stream(arguments).map(Object::toString).forEach(command::add);
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    Map<String, Double> figures = new LinkedHashMap<>();
    for (String line : process.inputReader(UTF_8).lines().toList()) {
      int tab = line.indexOf('\t');
      figures.put(line.substring(0, tab), Double.valueOf(line.substring(tab + 1)));
    }
    Client.require(process.waitFor(), 0);
    return figures;
  }

  /** For the forked program. */
  static void report(String name, double figure) {
    System.out.println(name + "\t" + figure);
  }

  static Path folder(String name) {
    return DATA.resolve(name).toAbsolutePath();
  }

  static Path emptyFolder(String name) throws IOException {
    if (Files.exists(folder(name))) {
      MoreFiles.deleteRecursively(folder(name));
    }
    return Files.createDirectories(folder(name));
  }
}
