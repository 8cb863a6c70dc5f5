package io.keyway.driver.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.keyway.driver.files.FileAccess;
import io.keyway.driver.files.UserPath;
import io.keyway.driver.files.load.JournalStore;
import io.keyway.engine.dynamo.DynamoOptions;
import io.keyway.engine.dynamo.DynamoStore;
import io.keyway.engine.embedded.EmbeddedStore;
import io.keyway.engine.model.KeywayException;
import io.keyway.engine.model.SqlState;
import io.keyway.planner.api.Control;
import io.keyway.planner.api.Result;
import io.keyway.planner.api.Session;
import io.keyway.planner.api.Settings;
import io.keyway.planner.session.Database;
import io.keyway.planner.sql.parse.Script;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.UUID;

/** Where a database lives. Equal locations, once {@link #resolve resolved}, share one engine. */
sealed interface DatabaseLocation extends UrlTarget {
  /** The canonical form of this location, such as a folder's real path. */
  default DatabaseLocation resolve() {
    return this;
  }

  Database open();

  /** Whether its data is lost when it closes, and a later connection could have found it. */
  default boolean isSharedInMemory() {
    return this instanceof Demo
        || (this instanceof Memory memory && !memory.name().startsWith(";"));
  }

  record Memory(String name) implements DatabaseLocation {
    /** A nameless database is private: it gets a unique name with a ';', which no URL can hold. */
    @Override
    public DatabaseLocation resolve() {
      return name.isEmpty() ? new Memory(";" + UUID.randomUUID()) : this;
    }

    @Override
    public Database open() {
      return new Database(EmbeddedStore::inMemory);
    }
  }

  record Folder(Path path) implements DatabaseLocation {
    @Override
    public DatabaseLocation resolve() {
      try {
        return new Folder(
            (Files.isDirectory(path) ? path : Files.createDirectories(path)).toRealPath());
      } catch (IOException e) {
        throw new KeywayException(
            SqlState.CANNOT_CONNECT,
            "Cannot keep a database in %s: %s."
                .formatted(path.toAbsolutePath(), UserPath.explain(e)),
            e);
      }
    }

    @Override
    public Database open() {
      return new Database(() -> EmbeddedStore.open(path));
    }
  }

  /** Connections with equal options share a catalog, its samples and a recorded workload. */
  record Dynamo(DynamoOptions options) implements DatabaseLocation {
    @Override
    public Database open() {
      try {
        return new Database(() -> DynamoStore.open(options, InstantSource.system()));
      } catch (NoClassDefFoundError e) {
        throw new KeywayException(
            SqlState.CANNOT_CONNECT,
            "DynamoDB needs the AWS SDK. Use keyway.jar, or add the dependencies software.amazon.awssdk:dynamodb and software.amazon.awssdk:url-connection-client.",
            e);
      }
    }
  }

  record Demo() implements DatabaseLocation {
    @Override
    public Database open() {
      Database database = new Memory("demo").open();
      var noFiles = new FileStatementRunner(FileAccess.NONE, JournalStore.inMemory());
      try (Session session = database.connect(Settings.DEFAULT, noFiles);
          InputStream script =
              requireNonNull(DatabaseLocation.class.getResourceAsStream("demo.sql"))) {
        for (Script.Statement statement : Script.split(new String(script.readAllBytes(), UTF_8))) {
          Control control = new Control(0, Duration.ZERO, warning -> {});
          if (session.execute(statement.sql(), control) instanceof Result.Rows rows) {
            while (rows.cursor().next() != null) {
              // Reads every row, since the workload records only the units of rows that were
              // fetched.
            }
          }
        }
        return database;
      } catch (IOException | RuntimeException e) {
        database.close();
        throw new KeywayException(SqlState.INTERNAL, "Cannot load the sample data: " + e, e);
      }
    }
  }
}
