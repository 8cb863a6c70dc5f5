package io.keyway.sqltests.jdbc;

import static io.keyway.sqltests.Failures.assertFails;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.CharStreams;
import io.keyway.sqltests.WithDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Writer;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LargeObjectsTest extends WithDatabase {
  private PreparedStatement insert() throws SQLException {
    database.run("CREATE TABLE files (id INTEGER PRIMARY KEY, words CLOB, data BLOB)");
    return connection.prepareStatement("INSERT INTO files VALUES (1, ?, ?)");
  }

  @Test
  void whatIsWrittenToThemComesBack() throws SQLException, IOException {
    byte[] bytes = new byte[300_000];
    new Random(1).nextBytes(bytes);
    Blob blob = connection.createBlob();
    blob.setBinaryStream(1).write(bytes);
    Clob clob = connection.createClob();
    try (Writer writer = clob.setCharacterStream(1)) {
      writer.write("naïve ");
      writer.write("🔑");
    }
    PreparedStatement insert = insert();
    insert.setClob(1, clob);
    insert.setBlob(2, blob);
    clob.free();
    insert.executeUpdate();
    database.run("INSERT INTO files (id) VALUES (2)");

    ResultSet row =
        connection.createStatement().executeQuery("SELECT words, data FROM files ORDER BY id");
    row.next();
    assertThat(CharStreams.toString(row.getClob("words").getCharacterStream()))
        .isEqualTo("naïve 🔑");
    assertThat(row.getObject(1, NClob.class).getSubString(3, 3)).isEqualTo("ïve");
    assertThat(row.getObject(1)).isEqualTo("naïve 🔑");
    assertThat(row.getObject(2)).isEqualTo(bytes);
    Blob read = row.getBlob("data");
    row.next();
    assertThat(row.getBlob(2)).isNull();
    assertThat(row.getNClob(1)).isNull();
    row.close();
    assertThat(read.getBinaryStream().readAllBytes()).isEqualTo(bytes);
  }

  @Test
  void aClobIsEditedByPosition() throws SQLException, IOException {
    Clob clob = connection.createNClob();
    assertThat(clob.getSubString(1, 0)).isEmpty();
    clob.setString(1, "abcdef");
    assertThat(clob.setString(5, "-XYZ-", 1, 3)).isEqualTo(3);
    clob.setAsciiStream(2).write("cd".getBytes(US_ASCII));
    assertThat(clob.getSubString(1, Integer.MAX_VALUE)).isEqualTo("acddXYZ");
    assertThat(clob.position("d", 4)).isEqualTo(4);
    assertThat(clob.position("a", 99)).isEqualTo(-1);
    assertThat(CharStreams.toString(clob.getCharacterStream(5, 2))).isEqualTo("XY");
    clob.truncate(2);
    assertThat(clob.getAsciiStream()).hasContent("ac");
    assertFails(() -> clob.setString(4, "gap"), "22023", "1 to 3");
    assertFails(() -> clob.getCharacterStream(1, 3), "22023");
    clob.free();
    assertFails(clob::length, "55000", "freed");
  }

  @Test
  void aBlobIsEditedByPosition() throws SQLException, IOException {
    Blob blob = connection.createBlob();
    blob.setBytes(1, new byte[] {1, 2, 3});
    blob.setBytes(3, new byte[] {9, 4, 5, 9}, 1, 2);
    assertThat(blob.getBytes(2, 99)).containsExactly(2, 4, 5);
    assertThat(blob.position(new byte[] {4, 5}, 2)).isEqualTo(3);
    blob.truncate(3);
    assertThat(blob.position(new byte[] {4, 5}, 1)).isEqualTo(-1);
    assertThat(blob.getBinaryStream(2, 2).readAllBytes()).containsExactly(2, 4);
    assertFails(() -> blob.getBytes(0, 1), "22023");
    assertFails(() -> blob.truncate(4), "22023");
    blob.free();
    assertFails(() -> blob.getBytes(1, 1), "55000");
  }

  @Test
  void moreThanARowHoldsIsRefused() throws SQLException {
    PreparedStatement insert = insert();
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return 0;
          }

          @Override
          public int read(byte[] into, int offset, int length) {
            return length;
          }
        };
    assertFails(() -> insert.setBlob(2, endless), "54000", "400 KB");
    assertFails(
        () -> insert.setClob(1, new InputStreamReader(endless, US_ASCII)), "54000", "400 KB");
    insert.setString(1, "x".repeat(410_000));
    insert.setBlob(2, connection.createBlob());
    assertFails(insert::executeUpdate, "54000", "400 KB");
    assertThat(database.query("SELECT id FROM files")).isEmpty();
  }
}
