package io.keyway.planner.session;

import com.google.common.util.concurrent.Uninterruptibles;
import io.keyway.planner.sql.bind.Binder;
import io.keyway.planner.sql.grammar.KeywayParser;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.apache.calcite.tools.RelBuilder;

/**
 * Loads Calcite on other threads while a JVM's first database opens, since loading its thousands of
 * classes is most of the time to a first row. The static initializers of its operators depend on
 * each other in cycles, which could deadlock two threads. So no database finishes opening until
 * those have run, and most other classes are only loaded and verified.
 */
final class Preloader implements AutoCloseable {
  private static final AtomicBoolean STARTED = new AtomicBoolean();
  private static final CountDownLatch OPERATORS_READY = new CountDownLatch(1);

  private interface Steps {
    void run() throws ClassNotFoundException;
  }

  private final List<Thread> threads = new ArrayList<>();

  private volatile boolean closed;

  Preloader() {
    if (STARTED.compareAndSet(false, true)) {
      boolean started = false;
      try {
        if (Runtime.getRuntime().availableProcessors() > 1) {
          start(this::loadSql);
          started = true;
          start(this::loadMetadata);
        }
      } finally {
        if (!started) {
          OPERATORS_READY.countDown();
        }
      }
    }
  }

  void awaitOperators() {
    Uninterruptibles.awaitUninterruptibly(OPERATORS_READY);
  }

  private void start(Steps steps) {
    Thread thread =
        new Thread(
            null,
            () -> {
              try {
                steps.run();
              } catch (ClassNotFoundException | LinkageError | RuntimeException ignored) {
                // Nothing is printed. A statement that needs the class gets the failure and reports
                // it.
              }
            },
            "keyway-preload",
            0,
            false);
    thread.setDaemon(true);
    thread.start();
    threads.add(thread);
  }

  /** In the order in which a first statement needs them. */
  private void loadSql() throws ClassNotFoundException {
    try {
      initialise(KeywayParser.class);
      initialise(Binder.class);
    } finally {
      OPERATORS_READY.countDown();
    }
    link(SqlValidatorImpl.class);
    link(SqlToRelConverter.class);
    link(StandardConvertletTable.class);
    link(RelBuilder.class);
    link(HepPlanner.class);
    link(RelOptUtil.class);
    link(RexUtil.class);
  }

  private void loadMetadata() throws ClassNotFoundException {
    initialise(ConnectionPropertiesImpl.class);
    initialise(DefaultRelMetadataProvider.class);
    if (!closed) {
      // Each makes a proxy for every kind of metadata, or reads locale data, the first time.
      Object unused = List.of(RelMetadataQuery.instance(), Calendar.getInstance(Locale.ROOT));
    }
  }

  private void initialise(Class<?> type) throws ClassNotFoundException {
    if (!closed) {
      Class.forName(type.getName(), true, type.getClassLoader());
    }
  }

  /** Listing a class's members verifies it, and loads the classes that they name. */
  private void link(Class<?> type) {
    if (!closed) {
      Object unused = List.of(type.getDeclaredFields(), type.getDeclaredConstructors());
    }
  }

  @Override
  public void close() {
    closed = true;
    threads.forEach(Uninterruptibles::joinUninterruptibly);
  }
}
