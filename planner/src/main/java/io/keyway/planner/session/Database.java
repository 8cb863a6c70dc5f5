package io.keyway.planner.session;

import com.google.common.util.concurrent.Uninterruptibles;
import io.keyway.engine.store.Capability;
import io.keyway.engine.store.Store;
import io.keyway.planner.api.FileStatements;
import io.keyway.planner.api.Session;
import io.keyway.planner.api.SessionFactory;
import io.keyway.planner.api.Settings;
import io.keyway.planner.run.expression.Environment;
import io.keyway.planner.run.usage.Workload;
import io.keyway.planner.session.overlay.OverlayStore;
import java.time.Clock;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** SQL over one store, shared by all of its connections. */
public final class Database implements SessionFactory, AutoCloseable {
  private static final long IDLE_SECONDS = 30;
  private static final int REMOTE_READERS = 7;

  private final Preloader preloader = new Preloader();
  private final Store store;
  private final PlanCache plans;
  private final Workload workload;
  private final ThreadPoolExecutor readers;
  private final Set<Thread> threads =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  /** Opens the store, and closes it in the end. */
  public Database(Supplier<Store> open) {
    try {
      store = open.get();
    } catch (RuntimeException | Error e) {
      preloader.close();
      throw e;
    }
    this.plans = new PlanCache(store);
    // A scan's own thread does whatever these have not started, so a refused task is not lost.
    int count =
        store.has(Capability.PUSH_DOWN)
            ? REMOTE_READERS
            : Math.max(1, Runtime.getRuntime().availableProcessors() - 1);
    this.readers =
        new ThreadPoolExecutor(
            count,
            count,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            this::newReader,
            new ThreadPoolExecutor.DiscardPolicy());
    readers.allowCoreThreadTimeOut(true);
    this.workload = new Workload(store, readers);
    preloader.awaitOperators();
  }

  @Override
  public Session connect(Settings settings, FileStatements files) {
    return connect(store, plans, settings, files);
  }

  /**
   * This database under a file's declarations, which are checked now. Nothing is written, and no
   * other session sees them.
   *
   * @param file the file's name, for messages
   * @param opening says how many items the check may sample
   */
  public SessionFactory declaring(
      String file, String text, Settings opening, Consumer<String> warnings) {
    Store declared =
        new OverlayStore(store, DeclarationFile.read(file, text, store, opening, warnings));
    PlanCache ownPlans = new PlanCache(declared);
    return new SessionFactory() {
      @Override
      public Session connect(Settings settings, FileStatements files) {
        return Database.this.connect(declared, ownPlans, settings, files);
      }

      @Override
      public Store store() {
        return declared;
      }
    };
  }

  private Session connect(Store seen, PlanCache cache, Settings settings, FileStatements files) {
    if (!settings.readOnly()) {
      store.admitWriter();
    }
    return new LocalSession(
        new Environment(seen, settings, Clock.system(ZoneId.systemDefault()), readers, workload),
        cache,
        files);
  }

  @Override
  public Store store() {
    return store;
  }

  private Thread newReader(Runnable work) {
    Thread thread = new Thread(work, "keyway-scan");
    thread.setDaemon(true);
    threads.add(thread);
    return thread;
  }

  @Override
  public void close() {
    preloader.close();
    readers.shutdown();
    List.copyOf(threads).forEach(Uninterruptibles::joinUninterruptibly);
    try (store) {
      workload.save();
    }
  }
}
