package io.keyway.sqltests.server;

import static io.keyway.sqltests.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.sql.DriverManager.getConnection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import io.keyway.driver.meta.StatementRunner;
import io.keyway.driver.server.KeywayServer;
import io.keyway.driver.server.ServerOptions;
import io.keyway.planner.api.Spending;
import io.keyway.sqltests.Rows;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ServerTest {
  @TempDir Path folder;
  private final ManualClock clock = new ManualClock();
  private KeywayServer server;

  @AfterEach
  void stop() {
    server.close();
  }

  private String serve(String settings, String password, int idleSeconds) {
    return serve(settings, password, Duration.ofSeconds(idleSeconds));
  }

  private String serve(String settings, String password, Duration idle) {
    var options = new ServerOptions("127.0.0.1", 0, password, null, folder, idle, 2, clock);
    server = KeywayServer.start("jdbc:keyway:mem:" + settings, options);
    return server.url();
  }

  private Connection thin(String settings) throws SQLException {
    return getConnection(server.url().replace("keyway:", "avatica:remote:url=") + settings);
  }

  @Test
  void valuesAreExactAndIndexesListed() throws SQLException {
    try (Connection db = getConnection(serve("", null, 300))) {
      db.createStatement().execute("CREATE TABLE exact (n DECIMAL PRIMARY KEY, t TIMESTAMP)");
      String row = "9".repeat(37) + ".1 | 2024-02-29 01:02:03.123456789";
      var insert = db.prepareStatement("INSERT INTO exact VALUES (?, ?)");
      insert.setBigDecimal(1, new java.math.BigDecimal("9".repeat(37) + ".1"));
      insert.setObject(2, java.time.LocalDateTime.parse("2024-02-29T01:02:03.123456789"));
      insert.execute();
      assertThat(Rows.query(db, "SELECT * FROM exact")).containsExactly(row);
      var indexes = db.getMetaData().getIndexInfo(null, null, "exact", false, false);
      assertThat(Rows.of(indexes).lines("COLUMN_NAME")).containsExactly("n");
      var columns = db.getMetaData().getColumns(null, "sys", "tables", "billing");
      assertThat(Rows.of(columns).lines("COLUMN_NAME")).containsExactly("billing");
    }
  }

  @Test
  void aClientLearnsWhatAStatementSpentOverSeveralFrames() throws SQLException {
    try (Connection db = getConnection(serve("", null, 300) + ";plan_for=rows");
        Statement statement = db.createStatement()) {
      statement.execute("CREATE TABLE counted (id INTEGER PRIMARY KEY)");
      Spending writing = new Spending();
      statement.unwrap(StatementRunner.class).countIn(writing);
      statement.execute("INSERT INTO counted VALUES (0)");
      assertThat(writing.summary()).isEqualTo(new Spending.Summary(List.of(), 0, 1));

      statement.execute(
          "INSERT INTO counted WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300) SELECT i FROM n");
      Spending reading = new Spending();
      statement.unwrap(StatementRunner.class).countIn(reading);
      assertThat(Rows.of(statement.executeQuery("SELECT * FROM counted")).cells()).hasSize(301);
      assertThat(reading.summary())
          .isEqualTo(new Spending.Summary(List.of("SCAN counted"), 0.5, 0));

      assertThat(Rows.of(statement.executeQuery("EXPLAIN PLAN FOR SELECT 1")).labels())
          .contains("access");
      assertThat(
              Rows.of(db.getMetaData().getTables(null, "information_schema", "views", null))
                  .cells())
          .hasSize(1);
    }
  }

  @Test
  void thinClientsLogInInBothSerializations() throws SQLException {
    String url = serve("", "secret", 300);
    assertFails(() -> getConnection(url + ";password=wrong"), "28000");
    getConnection(url + ";password=secret").close();
    for (String form : new String[] {"json", "protobuf"}) {
      String login = ";authentication=BASIC;avatica_user=u;avatica_password=secret";
      try (Connection db = thin(login + ";serialization=" + form)) {
        assertThat(Rows.query(db, "SELECT 1 + 1, 'é'")).containsExactly("2 | é");
        assertFails(() -> Rows.query(db, "SELECT * FROM absent"), "42S02");
      }
    }
  }

  @Test
  void guessingIsStoppedButARepeatedMistakeIsNoGuess() throws SQLException {
    String url = serve("", "secret", 300) + ";password=";
    for (int i = 0; i < 12; i++) {
      assertFails(() -> getConnection(url + "stale"), "28000");
    }
    try (Connection early = getConnection(url + "secret")) {
      for (int i = 1; i < 10; i++) {
        String guess = url + i;
        assertFails(() -> getConnection(guess), "28000");
      }
      assertFails(() -> getConnection(url + "secret"), "08004", "in a minute");
      assertThat(Rows.query(early, "SELECT 1")).containsExactly("1");
    }
  }

  @Test
  void aRequestCannotHaveAClassLoaded() throws Exception {
    serve("", null, 300);
    String name = ServerTest.class.getName() + "$Unwanted";
    String json =
        """
        {"request": "execute", "statementHandle": {"connectionId": "c", "id": 1,
          "signature": {"cursorFactory": {"style": "RECORD", "clazz": "%s"}}}}"""
            .formatted(name);
    var execute = Requests.ExecuteRequest.newBuilder();
    execute
        .getStatementHandleBuilder()
        .getSignatureBuilder()
        .getCursorFactoryBuilder()
        .setClassName(name);
    var protobuf =
        Common.WireMessage.newBuilder()
            .setName(Requests.ExecuteRequest.class.getName())
            .setWrappedMessage(execute.build().toByteString());
    for (byte[] body : List.of(json.getBytes(UTF_8), protobuf.build().toByteArray())) {
      String status =
          post("/", "Host: localhost\r\nContent-Type: application/octet-stream", body.length, body);
      assertThat(LOADED).isFalse();
      assertThat(status).isEqualTo("400");
    }
  }

  private static final AtomicBoolean LOADED = new AtomicBoolean();

  static final class Unwanted {
    static {
      LOADED.set(true);
    }
  }

  @Test
  void clientsStayWithinWhatIsGranted() throws Exception {
    String url = serve(";read_only=true;scans=deny", null, 300);
    assertFails(() -> getConnection(url + ";read_only=false"), "42501");
    assertFails(() -> getConnection(url + ";gsi_lag_ms=5"), "42501");
    Files.createSymbolicLink(folder.resolve("up"), folder.getParent());
    try (Connection db = getConnection(url);
        Connection second = getConnection(url)) {
      assertFails(() -> getConnection(url), "08004");
      Statement sql = db.createStatement();
      db.setReadOnly(false);
      assertFails(() -> sql.execute("CREATE TABLE abc (id INTEGER)"), "25006");
      assertFails(() -> sql.execute("SET scans = 'allow'"), "42501");
      assertFails(() -> sql.execute("BACKUP TO '../copy'"), "42501");
      assertFails(() -> sql.execute("BACKUP TO 'up/copy'"), "42501");
      second.createStatement().execute("BACKUP TO 'copy'");
      assertThat(folder.resolve("copy")).isNotEmptyDirectory();
      Files.delete(folder.resolve("up"));
    }
    var open = new ServerOptions("0.0.0.0", 0, null, null, null, Duration.ofSeconds(1), 1, clock);
    assertThatThrownBy(() -> KeywayServer.start("jdbc:keyway:mem:", open))
        .hasMessageContaining("needs a password");
  }

  @Test
  void eachClientHasItsOwnRateAndPrices() throws Exception {
    String url = serve(";price_gb_month=0.5", null, 300);
    try (Connection own = getConnection(url + ";statements_per_second=200");
        Connection other = getConnection(url)) {
      own.createStatement().execute("SET price_gb_month = 0.3");
      for (var each : Map.of(own, "0.3", other, "0.5").entrySet()) {
        ResultSet price =
            each.getKey()
                .createStatement()
                .executeQuery("SELECT usd FROM sys.prices WHERE name = 'price_gb_month'");
        assertThat(price.next()).isTrue();
        assertThat(price.getBigDecimal(1)).isEqualByComparingTo(each.getValue());
      }
    }
  }

  @Test
  @Timeout(60)
  void aSilentClientIsRolledBackAndALiveOneKept() throws Exception {
    try (Connection live = getConnection(serve("", null, Duration.ofMillis(200)));
        Connection silent = thin("")) {
      live.createStatement().execute("CREATE TABLE notes (id INTEGER PRIMARY KEY)");
      silent.setAutoCommit(false);
      silent.createStatement().execute("INSERT INTO notes VALUES (1)");
      Statement later = silent.createStatement();
      // Only the live client's heartbeat falls between the two steps, which together pass the
      // limit.
      clock.advance(Duration.ofMillis(150));
      clock.awaitRequest();
      clock.advance(Duration.ofMillis(150));
      awaitRoomForAClient();
      assertFails(() -> later.execute("COMMIT"), "08003");
      assertThat(Rows.query(live, "SELECT * FROM notes")).isEmpty();
      assertThat(live.isValid(5)).isTrue();
      assertThat(status("Host: localhost\r\nContent-Type: application/json", 1 << 25))
          .isEqualTo("413");
    }
  }

  /** The server is full at two clients, so a third gets in only once it has closed one. */
  private void awaitRoomForAClient() throws SQLException {
    while (!Thread.currentThread().isInterrupted()) {
      try {
        getConnection(server.url()).close();
        return;
      } catch (SQLException full) {
        if (!"08004".equals(full.getSQLState())) {
          throw full;
        }
      }
    }
  }

  @Test
  void webPagesAreRefused() throws Exception {
    serve("", null, 300);
    String json = "\r\nContent-Type: application/json";
    assertThat(status("Host: localhost" + json, 0)).isEqualTo("400");
    assertThat(status("Host: localhost\r\nOrigin: null" + json, 0)).isEqualTo("403");
    assertThat(status("Host: page.example" + json, 0)).isEqualTo("403");
    assertThat(status("Host: localhost\r\nContent-Type: text/plain", 0)).isEqualTo("415");
  }

  @Test
  void aClientThatKnowsNoGeneratedKeysIsAnswered() throws Exception {
    serve("", null, 300);
    for (String call : List.of("Execute\", \"maxRows\": 0, \"counted\": false", "Batch\"")) {
      byte[] body =
          "{\"connection\": \"c\", \"call\": {\"call\": \"%s, \"execution\": 1, \"sql\": \"COMMIT\", \"parameters\": []}}"
              .formatted(call)
              .getBytes(UTF_8);
      assertThat(
              post(
                  "/keyway/1",
                  "Host: localhost\r\nContent-Type: application/json",
                  body.length,
                  body))
          .isEqualTo("200");
    }
  }

  private String status(String headers, int length) throws Exception {
    return post("/keyway/1", headers, length, (length > 0 ? "{" : "").getBytes(UTF_8));
  }

  private String post(String path, String headers, int length, byte[] body) throws Exception {
    int port = URI.create(server.url().replace("jdbc:keyway:", "")).getPort();
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      String head =
          "POST %s HTTP/1.1\r\n%s\r\nContent-Length: %d\r\n\r\n".formatted(path, headers, length);
      socket.getOutputStream().write(Bytes.concat(head.getBytes(UTF_8), body));
      return new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9);
    }
  }
}
