package org.jmca.spi;

/** Names a process anywhere: its job, and its rank in that job's world. */
public record PeerId(String job, int rank) {}
