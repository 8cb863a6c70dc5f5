package io.keyway.engine.store;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Adds up the heap that statements or transactions hold between them. The share of one that was
 * abandoned comes back once the garbage collector has taken its memory.
 */
public final class HeapBudget {
  private final AtomicLong taken = new AtomicLong();
  private final Set<Share> shares = ConcurrentHashMap.newKeySet();
  private final ReferenceQueue<Object> abandoned = new ReferenceQueue<>();

  /** An empty share, which lasts until it is released or nothing refers to its holder. */
  public Share share(Object holder) {
    Share share = new Share(holder);
    shares.add(share);
    return share;
  }

  public long taken() {
    for (Reference<?> gone = abandoned.poll(); gone != null; gone = abandoned.poll()) {
      ((Share) gone).release();
    }
    return taken.get();
  }

  /** One holder's part of the total. */
  public final class Share extends WeakReference<Object> {
    private final AtomicLong bytes = new AtomicLong();

    private Share(Object holder) {
      super(holder, abandoned);
    }

    /** Sets its size, and says whether all the shares together are then within a limit. */
    public boolean resize(long size, long limit) {
      taken.addAndGet(size - bytes.getAndSet(size));
      if (taken() > limit && size < limit) {
        // Some of the others may be garbage, which the collector has had no need to look for.
        System.gc();
        shares.stream().filter(other -> other.refersTo(null)).forEach(Share::release);
      }
      return taken.get() <= limit;
    }

    public void release() {
      taken.addAndGet(-bytes.getAndSet(0));
      shares.remove(this);
    }
  }
}
