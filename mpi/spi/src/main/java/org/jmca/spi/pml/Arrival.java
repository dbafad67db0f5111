package org.jmca.spi.pml;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A message that has arrived and has not been received.
 *
 * @param peer the sender's index
 * @param payload its packed bytes, on the heap; null if the sender still has them
 * @param ticket without a payload, the {@linkplain Transfer#ticket() ticket} to ask for them with
 */
public record Arrival(int peer, Envelope envelope, @Nullable MemorySegment payload, long ticket) {}
