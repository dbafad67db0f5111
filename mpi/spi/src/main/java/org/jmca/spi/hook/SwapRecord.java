package org.jmca.spi.hook;

import java.time.Duration;
import java.time.Instant;

/**
 * One change, as one rank saw it.
 *
 * @param order what was asked, such as {@code stop btl/sm}
 * @param outcome what was done, or why it was refused
 * @param pause how long this rank held traffic back
 */
public record SwapRecord(
    long number, Instant end, String order, boolean committed, String outcome, Duration pause) {}
