package io.keyway.engine.embedded;

import io.keyway.engine.lsm.ByteReader;
import io.keyway.engine.lsm.Cursor;
import io.keyway.engine.model.Capacity;
import io.keyway.engine.model.Item;
import io.keyway.engine.store.ItemCursor;
import io.keyway.engine.store.Meter;
import io.keyway.engine.store.ReadOptions;
import org.jspecify.annotations.Nullable;

/** Decodes entries, and charges for them a page at a time, as DynamoDB would. */
final class MeteredCursor implements ItemCursor {
  /** After this many entries in a row fail the filter, one is returned so that a cancel is seen. */
  private static final int MOST_SKIPPED = 256;

  private static final byte[] NO_BYTES = {};

  private final Cursor entries;
  private final TableLayout layout;
  private final IndexLayout index;
  private final CapacityAccounts accounts;
  private final ReadOptions options;
  private final boolean strong;
  private final @Nullable EncodedRowFilter filter;
  private final ByteReader reader = new ByteReader(NO_BYTES, 0, 0);
  private @Nullable StoredItem lent;
  private int firstHash;
  private int lastHash;
  private long pageItems;
  private long pageBytes;

  /** Whether a page has been begun and not yet charged. It costs even when empty. */
  private boolean owesPage;

  private boolean started;
  private boolean ended;

  MeteredCursor(
      Cursor entries,
      int startHash,
      TableLayout layout,
      IndexLayout index,
      CapacityAccounts accounts,
      ReadOptions options,
      boolean strong) {
    this.strong = strong;
    this.entries = entries;
    this.layout = layout;
    this.index = index;
    this.accounts = accounts;
    this.options = options;
    filter = EncodedRowFilter.of(options.selection().filter(), layout);
    lastHash = startHash;
  }

  @Override
  public @Nullable Item next() {
    return advance() ? layout.decode(index, entries) : null;
  }

  @Override
  public @Nullable Item lend() {
    if (!advance()) {
      return null;
    }
    if (lent == null) {
      lent =
          new StoredItem(layout.names(), index.shape(), entries.keyBuffer(), entries.value(reader));
    } else {
      lent.moveTo(entries.keyBuffer(), entries.value(reader));
    }
    return lent;
  }

  private boolean advance() {
    if (ended) {
      return false;
    }
    // If charging or throttling throws, the current entry is lost, so the cursor must stay ended.
    ended = true;
    for (int skipped = 0; entries.next(); skipped++) {
      ByteReader value = entries.value(reader);
      count((int) entries.group(), StoredItem.sizeOf(value));
      if (filter == null || skipped == MOST_SKIPPED || !filter.rulesOut(value)) {
        ended = false;
        return true;
      }
    }
    if (!started) {
      beginPage(lastHash);
    }
    close();
    return false;
  }

  private void count(int hash, int size) {
    if (!started) {
      beginPage(hash);
    }
    if (pageBytes + size > Capacity.PAGE_BYTES) {
      chargePage();
      beginPage(hash);
    }
    lastHash = hash;
    pageItems++;
    pageBytes += size;
  }

  private void beginPage(int hash) {
    started = true;
    accounts.admitRead(layout, index, hash, options);
    firstHash = hash;
    owesPage = true;
  }

  private void chargePage() {
    long items = pageItems;
    double units = Capacity.read(pageBytes, strong);
    pageItems = 0;
    pageBytes = 0;
    owesPage = false;
    if (!Meter.UNBILLED.equals(options.meter())) {
      accounts.payRead(layout, index, firstHash, lastHash, units, options);
    }
    options.meter().charge(index.index(), items, units);
  }

  @Override
  public void close() {
    ended = true;
    entries.recycle();
    if (owesPage) {
      chargePage();
    }
  }
}
