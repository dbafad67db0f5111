package org.jmca.spi.pml;

import java.util.List;
import java.util.stream.Stream;

/**
 * All that a pml holds. Every list is oldest first.
 *
 * @param posted receives that no message has matched
 * @param unexpected messages that no receive has matched
 * @param nextTicket above every ticket that this rank has issued
 * @param memos what wrappers leave for their successors; the innermost module drops them
 */
public record PmlState(
    List<ReceiveRequest> posted,
    List<Arrival> unexpected,
    List<Pair> pairs,
    long nextTicket,
    List<Memo> memos) {

  /** A state with no memos. */
  public PmlState(
      List<ReceiveRequest> posted, List<Arrival> unexpected, List<Pair> pairs, long nextTicket) {
    this(posted, unexpected, pairs, nextTicket, List.of());
  }

  public PmlState withMemos(List<Memo> others) {
    return new PmlState(posted, unexpected, pairs, nextTicket, others);
  }

  /**
   * Something that a wrapper knows.
   *
   * @param topic begins with the wrapper's name
   * @param values objects of no component's classes
   */
  public record Memo(String topic, List<Object> values) {}

  /**
   * The traffic with one peer.
   *
   * @param creditUsed eager bytes charged for what we sent, which the peer has not given back
   * @param creditOwed eager bytes of the peer's that we have consumed, and not given back
   * @param queued sends of which nothing has left
   * @param announced sends whose envelope has left, waiting for a receive
   * @param streaming sends that were asked for, in the order that their bytes must leave
   * @param cancelling announced sends whose cancellation has yet to leave
   * @param accepting matched receives that have yet to ask for their bytes
   * @param incoming receives that have asked, in the order that their bytes will come
   * @param withdrawn the peer's tickets whose cancellation we have granted, and have yet to confirm
   */
  public record Pair(
      int peer,
      long creditUsed,
      long creditOwed,
      List<SendRequest> queued,
      List<SendRequest> announced,
      List<SendRequest> streaming,
      List<SendRequest> cancelling,
      List<ReceiveRequest> accepting,
      List<ReceiveRequest> incoming,
      List<Long> withdrawn) {

    /** The sends that have begun and the receives that have matched, but not completed. */
    public Stream<Transfer> inFlight() {
      return Stream.of(queued, announced, streaming, accepting, incoming).flatMap(List::stream);
    }
  }
}
