package io.keyway.engine.dynamo;

import io.keyway.engine.store.Meter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/** One request, retried with exponential backoff while its failures are transient. */
final class RetriedRequest {
  private static final long FIRST_PAUSE_MILLIS = 25;
  private static final long LONGEST_PAUSE_MILLIS = 5000;

  private static final Duration READ_GRACE = Duration.ofMillis(100);

  /** An aborted write has an unknown outcome, so a cancel waits longer for its reply. */
  private static final Duration WRITE_GRACE = Duration.ofSeconds(2);

  private final Service service;
  private final String subject;
  private final Meter meter;
  private final boolean writes;
  private int failures;
  private boolean inDoubt;
  private boolean atMostOnce;

  RetriedRequest(Service service, String subject, Meter meter, boolean writes) {
    this.service = service;
    this.subject = subject;
    this.meter = meter;
    this.writes = writes;
  }

  /** Gives up after an attempt that may have been carried out. */
  RetriedRequest atMostOnce() {
    atMostOnce = true;
    return this;
  }

  <T> T send(Function<DynamoDbClient, T> request) {
    while (true) {
      meter.check();
      try {
        return service.attempt(request, meter, writes ? WRITE_GRACE : READ_GRACE);
      } catch (SdkException | UncheckedIOException e) {
        Fault fault = Fault.of(e);
        inDoubt |= writes && fault.mayHaveRun();
        if (fault != Fault.REFUSED) {
          // The request may have been aborted by a cancel or a timeout: report that instead.
          meter.check();
        }
        if ((atMostOnce && inDoubt) || failures >= fault.retries(service.options().retries())) {
          throw Errors.explain(e, fault, subject, service.endpoint());
        }
        Workers.pause(backoff(failures++), meter);
      }
    }
  }

  /** Waits before a batch's unprocessed part is sent again. Progress resets the retry count. */
  void awaitResend(boolean progressed) {
    failures = progressed ? 0 : failures;
    if (!progressed && failures >= service.options().retries()) {
      throw Errors.throttled(subject, null);
    }
    Workers.pause(backoff(failures++), meter);
  }

  /** Whether an attempt that failed may have been carried out all the same. */
  boolean inDoubt() {
    return inDoubt;
  }

  /** The pause, which doubles with each failure. Half is jitter, to keep clients out of step. */
  static Duration backoff(int failures) {
    long most = Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(failures, 16));
    return Duration.ofMillis(ThreadLocalRandom.current().nextLong(most / 2, most + 1));
  }
}
