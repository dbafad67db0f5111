package org.jmca.spi.pml;

/** What matching and probes see of a message. {@code source} is a rank in that communicator. */
public record Envelope(long communicator, int source, int tag, long bytes) {}
