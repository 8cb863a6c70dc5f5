package io.keyway.sqltests.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.keyway.sqltests.Rows;
import io.keyway.sqltests.TestDatabase;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.UUID;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InstantsAndUuidsTest {
  private static final Instant MOMENT = Instant.parse("2024-03-31T01:30:00.123456789Z");
  private static final Calendar TOKYO = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInstantIsTheSameHoweverItIsBoundOrRead(boolean served) throws SQLException {
    try (TestDatabase database = new TestDatabase(folder, served)) {
      database.run("CREATE TABLE events (at TIMESTAMP WITH TIME ZONE)");
      try (PreparedStatement insert =
              database.connection().prepareStatement("INSERT INTO events VALUES (?)");
          PreparedStatement select =
              database.connection().prepareStatement("SELECT at FROM events WHERE at = ?")) {
        for (Object value :
            List.of(
                MOMENT,
                MOMENT.atOffset(ZoneOffset.ofHours(-7)),
                Timestamp.from(MOMENT),
                "2024-03-31 03:30:00.123456789+02:00")) {
          insert.setObject(1, value);
          insert.executeUpdate();
        }
        insert.setTimestamp(1, Timestamp.from(MOMENT), TOKYO);
        insert.executeUpdate();

        select.setTimestamp(1, Timestamp.from(MOMENT), TOKYO);
        assertThat(Rows.of(select.executeQuery()).lines())
            .hasSize(5)
            .containsOnly("2024-03-31 01:30:00.123456789+00");
        try (ResultSet rows = select.executeQuery()) {
          assertThat(rows.next()).isTrue();
          assertThat(rows.getMetaData().getColumnType(1)).isEqualTo(Types.TIMESTAMP_WITH_TIMEZONE);
          assertThat(rows.getObject(1)).isEqualTo(MOMENT.atOffset(ZoneOffset.UTC));
          assertThat(rows.getTimestamp(1, TOKYO).toInstant()).isEqualTo(MOMENT);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aUuidComesBackAsItWasBound(boolean served) throws SQLException {
    UUID uuid = UUID.fromString("ff000000-0000-4000-8000-0000000000c3");
    byte[] bytes = HexFormat.of().parseHex(uuid.toString().replace("-", ""));
    try (TestDatabase database = new TestDatabase(folder, served)) {
      database.run("CREATE TABLE things (id UUID PRIMARY KEY, raw VARBINARY(16))");
      try (PreparedStatement insert =
          database.connection().prepareStatement("INSERT INTO things VALUES (?, ?)")) {
        insert.setBytes(1, bytes);
        insert.setObject(2, uuid, Types.BINARY);
        insert.executeUpdate();
      }
      for (String condition : List.of("id = ?", "id IN (?, NULL)", "? = id")) {
        for (Object value : List.of(uuid, bytes, uuid.toString().toUpperCase(Locale.ROOT))) {
          try (PreparedStatement select =
              database
                  .connection()
                  .prepareStatement("SELECT id, raw FROM things WHERE " + condition)) {
            select.setObject(1, value);
            ResultSet rows = select.executeQuery();
            assertThat(rows.next()).as("%s with %s", condition, value).isTrue();
            assertThat(List.of(rows.getBytes(1), rows.getBytes(2))).containsOnly(bytes);
            assertThat(List.of(rows.getObject(1, UUID.class), rows.getObject(2, UUID.class)))
                .containsOnly(uuid);
          }
        }
      }
    }
  }
}
