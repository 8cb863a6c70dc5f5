package io.keyway.sqltests.benchmark;

import java.nio.file.Path;
import java.util.List;

/** A database under comparison, with its best settings for each durability. */
public enum Engine {
  KEYWAY {
    @Override
    String url(Path folder, Durability durability, boolean alone) {
      return "jdbc:keyway:file:" + folder + ";sync=" + (durability == Durability.SYNCED);
    }

    @Override
    List<String> schema() {
      return List.of(
          "CREATE TABLE events ("
              + COLUMNS
              + ", LOCAL INDEX by_score (pk, score) PROJECTION KEYS_ONLY"
              + ", GLOBAL INDEX by_email (email) PROJECTION KEYS_ONLY)");
    }
  },

  /** NORMAL, like Keyway's sync=false, survives a killed process and stays whole in a power cut. */
  SQLITE {
    @Override
    String url(Path folder, Durability durability, boolean alone) {
      return "jdbc:sqlite:"
          + folder.resolve("db")
          + "?journal_mode=WAL&mmap_size=2147418112&busy_timeout=60000"
          + "&jdbc.get_generated_keys=false"
          + (durability == Durability.SYNCED ? "&synchronous=FULL" : "&synchronous=NORMAL")
          + (alone ? "&locking_mode=EXCLUSIVE" : "");
    }

    @Override
    List<String> schema() {
      return List.of(
          "CREATE TABLE events (" + COLUMNS + ") WITHOUT ROWID",
          "CREATE INDEX by_score ON events (pk, score)",
          "CREATE INDEX by_email ON events (email)");
    }

    /**
     * A checkpoint every 400 MB is faster than more of them, or none. A large cache suits a load,
     * and makes each small commit several times slower.
     */
    @Override
    List<String> settings(Durability durability) {
      return List.of(
          "PRAGMA wal_autocheckpoint = 100000",
          "PRAGMA cache_size = " + (durability == Durability.LOADING ? -1048576 : -2000));
    }
  },

  /** With its usual write delay a killed process loses commits. It syncs only when told to. */
  H2 {
    @Override
    String url(Path folder, Durability durability, boolean alone) {
      return "jdbc:h2:file:"
          + folder.resolve("db")
          + ";CACHE_SIZE=2097152;LOCK_TIMEOUT=60000;WRITE_DELAY="
          + (durability == Durability.LOADING ? 500 : 0)
          // With none, one connection overwrites chunks that another is still reading.
          + ";RETENTION_TIME="
          + (alone ? 0 : 2000)
          + ";OPTIMIZE_REUSE_RESULTS=0";
    }

    /** Its indexes hold the primary key's columns only if they name them. */
    @Override
    List<String> schema() {
      return List.of(
          "CREATE TABLE events (" + COLUMNS + ")",
          "CREATE INDEX by_score ON events (pk, score DESC, sk)",
          "CREATE INDEX by_email ON events (email, pk, sk)");
    }
  };

  /** What a commit must outlast. */
  enum Durability {
    /** As UNSYNCED, but H2 may delay its writes. */
    LOADING,
    /** A killed process. */
    UNSYNCED,
    /** A power cut. */
    SYNCED
  }

  private static final String COLUMNS =
      "pk VARCHAR, sk BIGINT, score INTEGER NOT NULL, email VARCHAR NOT NULL, status VARCHAR,"
          + " amount BIGINT, payload VARCHAR, PRIMARY KEY (pk, sk)";

  /** With {@code alone}, no other connection will be made. */
  abstract String url(Path folder, Durability durability, boolean alone);

  abstract List<String> schema();

  /** What each connection runs first. */
  List<String> settings(Durability durability) {
    return List.of();
  }
}
