package org.jmca.spi.pml;

import java.util.List;

/**
 * What a pml hands to its successor. It holds no object of a component's classes.
 *
 * @param format names the layout of the details
 * @param details all that the pml needs beyond what is pending. Only it can read them
 * @param memos what wrappers leave for their successors; the innermost module drops them
 */
public record PmlState(Pending pending, String format, List<Object> details, List<Memo> memos) {
  public PmlState withMemos(List<Memo> others) {
    return new PmlState(pending, format, details, others);
  }

  /**
   * Something that a wrapper knows.
   *
   * @param topic begins with the wrapper's name
   */
  public record Memo(String topic, List<Object> values) {}
}
