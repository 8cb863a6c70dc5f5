package io.keyway.driver.connect;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.keyway.driver.files.FileAccess;
import io.keyway.driver.files.load.JournalStore;
import io.keyway.driver.remote.RemoteSession;
import io.keyway.engine.store.Store;
import io.keyway.planner.api.Session;
import io.keyway.planner.api.SessionFactory;
import io.keyway.planner.api.Setting;
import io.keyway.planner.api.Settings;
import io.keyway.planner.session.Database;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection's hold on a database, which opens with its first lease and closes with its last. */
public final class DatabaseLease implements AutoCloseable {
  /** Locked also while a database opens or closes, so that a folder is never open twice. */
  private static final Map<DatabaseLocation, Shared> OPEN = new HashMap<>();

  private static final class Shared {
    private final Database database;
    private final JournalStore journals;

    /** The executors of the pools that keep it open. Each counts as a lease. */
    private final Set<ExecutorService> pools = Sets.newIdentityHashSet();

    private int leases;
    private boolean keptOpen;
    private boolean ready;

    Shared(DatabaseLocation location) {
      this.database = location.open();
      this.journals =
          location instanceof DatabaseLocation.Folder
              ? JournalStore.in(database.store())
              : JournalStore.inMemory();
    }

    /** Runs init and recovery once. Only connections to this same database wait for them. */
    synchronized List<String> ready(
        DatabaseLocation location, Settings settings, FileAccess files) {
      List<String> warnings = new ArrayList<>();
      if (location instanceof DatabaseLocation.Dynamo) {
        // Its first request shows whether the service can be reached, and takes the credentials.
        database.store().refresh();
        database.store().catalog();
      } else if (!ready) {
        new DatabaseInitializer(location, database, files, warnings::add).run(settings);
        journals.recoverIfPossible(database.store(), warnings::add);
        ready = true;
      }
      return warnings;
    }
  }

  private final UrlTarget target;
  private final Session session;

  /** Null for a database on a server. */
  private final @Nullable SessionFactory sessions;

  private final List<String> warnings;
  private final AtomicBoolean closed = new AtomicBoolean();

  private DatabaseLease(
      UrlTarget target, Session session, @Nullable SessionFactory sessions, List<String> warnings) {
    this.sessions = sessions;
    this.warnings = warnings;
    this.target = target;
    this.session = session;
  }

  public static DatabaseLease open(KeywayUrl url) {
    if (url.target() instanceof UrlTarget.Server server) {
      return new DatabaseLease(
          server, RemoteSession.open(server.address(), url.settings()), null, List.of());
    }
    DatabaseLocation location = ((DatabaseLocation) url.target()).resolve();
    // keep_open is ignored for a nameless database, which nobody could find again, and for a
    // folder, which must not stay locked.
    boolean keep =
        url.settings().is(Setting.KEEP_OPEN)
            && !(location instanceof DatabaseLocation.Folder)
            && location.equals(url.target());
    DeclarationText declared = DeclarationText.read(url.settings());
    return open(
        location,
        url.settings(),
        FileAccess.ANYWHERE,
        keep,
        (database, warned) ->
            declared == null
                ? database
                : database.declaring(declared.file(), declared.text(), url.settings(), warned));
  }

  private static DatabaseLease open(
      DatabaseLocation location,
      Settings settings,
      FileAccess files,
      boolean keep,
      BiFunction<Database, Consumer<String>, SessionFactory> seenAs) {
    Shared shared;
    synchronized (OPEN) {
      releaseClosedPools(location);
      shared = OPEN.computeIfAbsent(location, Shared::new);
      shared.leases++;
    }
    try {
      List<String> warnings = shared.ready(location, settings, files);
      SessionFactory sessions = seenAs.apply(shared.database, warnings::add);
      Session session = sessions.connect(settings, new FileStatementRunner(files, shared.journals));
      DatabaseLease lease = new DatabaseLease(location, session, sessions, warnings);
      synchronized (OPEN) {
        shared.keptOpen |= keep;
      }
      return lease;
    } catch (RuntimeException | Error e) {
      release(location);
      throw e;
    }
  }

  /**
   * Opens another lease on this database, which must be in this process but needs no name. It has
   * this lease's declarations, and reads no file for them.
   */
  public DatabaseLease share(Settings settings, FileAccess files) {
    return open(
        (DatabaseLocation) target,
        settings,
        files,
        false,
        (database, warned) -> requireNonNull(sessions));
  }

  /**
   * Keeps a shared in-memory database open for as long as a connection pool runs, since the pool
   * may close all its connections before it opens others.
   *
   * @param pool an executor that has a thread to spare, and is stopped when the pool closes
   */
  public void holdFor(ExecutorService pool) {
    if (!(target instanceof DatabaseLocation location && location.isSharedInMemory())) {
      return;
    }
    synchronized (OPEN) {
      Shared shared = OPEN.get(location);
      if (closed.get() || shared == null || !shared.pools.add(pool)) {
        return;
      }
      shared.leases++;
    }
    try {
      pool.execute(() -> releaseAtShutdown(location, pool));
    } catch (RejectedExecutionException alreadyStopped) {
      releaseClosedPools(location);
    }
  }

  private static void releaseAtShutdown(DatabaseLocation location, ExecutorService pool) {
    try {
      // This task keeps the executor from terminating, so only its interrupt ends the wait.
      pool.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    } catch (InterruptedException stopped) {
      releaseClosedPools(location);
    }
  }

  /** Also runs before each open, which must not find the data of a pool that has just closed. */
  private static void releaseClosedPools(DatabaseLocation location) {
    synchronized (OPEN) {
      Shared shared = OPEN.get(location);
      if (shared != null) {
        for (ExecutorService pool : List.copyOf(shared.pools)) {
          if (pool.isShutdown()) {
            shared.pools.remove(pool);
            release(location);
          }
        }
      }
    }
  }

  public Session session() {
    return session;
  }

  /** The warnings from opening the database, if this lease opened it, and from its declarations. */
  public List<String> warnings() {
    return warnings;
  }

  /** The store of a database that is in this process, with this lease's declarations. */
  public Store store() {
    return requireNonNull(sessions).store();
  }

  public boolean isOnDisk() {
    return target instanceof DatabaseLocation.Folder;
  }

  /** Whether the database answers within the timeout. Zero means the default timeout. */
  public boolean answers(Duration timeout) {
    return !(session instanceof RemoteSession remote) || remote.answers(timeout);
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      try {
        session.close();
      } finally {
        if (target instanceof DatabaseLocation location) {
          release(location);
        }
      }
    }
  }

  private static void release(DatabaseLocation location) {
    synchronized (OPEN) {
      Shared shared = requireNonNull(OPEN.get(location));
      shared.leases--;
      if (shared.leases == 0 && !shared.keptOpen) {
        OPEN.remove(location);
        shared.database.close();
      }
    }
  }
}
