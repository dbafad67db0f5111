package org.jmca.runtime.joined;

import org.jmca.spi.PeerId;

/**
 * A request between jobs: who asks, and how many fragments it has sent to the rank that it asks.
 */
record SentCount(PeerId asker, long fragments) {}
