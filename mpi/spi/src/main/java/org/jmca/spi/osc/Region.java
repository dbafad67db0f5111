package org.jmca.spi.osc;

/**
 * A piece of this rank's user memory that other members may access.
 *
 * @param address what they call its first byte
 * @param base the array or segment that holds it
 * @param offset where in the base it starts
 * @param bytes its length
 */
public record Region(long address, Object base, long offset, long bytes) {
  /** Where in the base an address lies. */
  public long offsetOf(long other) {
    return offset + (other - address);
  }
}
