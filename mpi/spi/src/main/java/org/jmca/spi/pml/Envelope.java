package org.jmca.spi.pml;

/**
 * What matching and probes see of a message.
 *
 * @param source a rank in that communicator
 * @param signature as the send {@linkplain Transfer#signature() had it}
 */
public record Envelope(long communicator, int source, int tag, long bytes, long signature) {
  /** Of a message with no signature. */
  public Envelope(long communicator, int source, int tag, long bytes) {
    this(communicator, source, tag, bytes, 0);
  }
}
