package io.keyway.engine.embedded;

import io.keyway.engine.store.HeapBudget;

/** A store's limits on its requests: GSI lag, item collection size, heap and capacity. */
record WriteGuards(
    GsiLag lag,
    ItemCollections collections,
    HeapBudget budget,
    long transactionBytes,
    CapacityAccounts accounts) {}
