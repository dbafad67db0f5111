package org.jmca.runtime.hook;

import static org.jmca.spi.Communicator.ANY_SOURCE;
import static org.jmca.spi.Communicator.ANY_TAG;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jmca.runtime.coll.AgreementRequest;
import org.jmca.runtime.coll.CollRequest;
import org.jmca.runtime.io.OpenFiles;
import org.jmca.runtime.osc.WindowWait;
import org.jmca.runtime.request.BufferedSends;
import org.jmca.runtime.request.Completions;
import org.jmca.runtime.request.Futures;
import org.jmca.runtime.request.Probe;
import org.jmca.runtime.route.LostPeers;
import org.jmca.spi.Communicator;
import org.jmca.spi.Progress.Condition;
import org.jmca.spi.Request;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Execution;
import org.jmca.spi.hook.Need;
import org.jmca.spi.pml.ActivePml;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/** Reads what a waiting thread's condition is about. It runs under the lock and changes nothing. */
final class WaitReader {
  // Leaving out some of the requests that must all complete can only hide a deadlock.
  private static final int MOST_CONSIDERED = 4096;
  private static final int MOST_DESCRIBED = 3;

  private final ActivePml pml;
  private final OpenFiles files;
  private final LostPeers lost;

  WaitReader(ActivePml pml, OpenFiles files, LostPeers lost) {
    this.lost = lost;
    this.pml = pml;
    this.files = files;
  }

  Need need(@Nullable Condition condition) {
    return switch (condition) {
      case Request request when request.isMet() -> Need.NOTHING;
      // A file's rank 0 answers these by itself, whatever its program does.
      case Transfer transfer when transfer.tag() >= 0 && files.uses(transfer.comm()) ->
          Need.NOTHING;
      case Transfer transfer -> from(transfer.comm(), transfer.rank());
      case Probe probe -> from(probe.comm(), probe.source());
      case CollRequest request -> need(request.awaited());
      case AgreementRequest agreement when agreement.awaitedPeer() >= 0 ->
          Need.anyOf(Set.of(agreement.awaitedPeer()));
      case Execution execution when execution.awaitedPeer() >= 0 ->
          Need.anyOf(Set.of(execution.awaitedPeer()));
      case Execution execution -> need(execution.awaited());
      case Completions some -> some.needsAll() ? allOf(some) : anyOf(some.unfinished().toList());
      case BufferedSends.Drained _ -> anyOf(unmatchedSends());
      case Futures.AnyOpen any -> any.isMet() ? Need.NOTHING : anyOf(any.requests());
      case WindowWait window -> ofWindow(window);
      case null, default -> Need.NOTHING;
    };
  }

  /** It names no peer, so that ranks which do the same can be grouped. Empty if not understood. */
  String describe(Condition condition) {
    return switch (condition) {
      case Transfer transfer when transfer.tag() < ANY_TAG -> "a collective on " + transfer.comm();
      case SendRequest send ->
          "a send of %d bytes %s".formatted(send.bytes(), envelope(send.tag(), send.comm()));
      case ReceiveRequest receive ->
          "a receive " + wildcard(receive.rank()) + envelope(receive.tag(), receive.comm());
      case Probe probe ->
          "a probe " + wildcard(probe.source()) + envelope(probe.tag(), probe.comm());
      case Execution execution -> describe(execution.call());
      case Completions some -> describe(pending(some), some.needsAll() ? " and " : " or ");
      case BufferedSends.Drained _ -> describe(unmatchedSends(), " and ");
      case Futures.AnyOpen any -> "the future of " + describe(any.requests(), " or ");
      case CollRequest _, AgreementRequest _, WindowWait _ -> condition.toString();
      default -> "";
    };
  }

  /** Whether others take part by making the same call. */
  static boolean isCollective(Condition condition) {
    return condition instanceof Execution
        || condition instanceof CollRequest
        || condition instanceof AgreementRequest
        || (condition instanceof WindowWait wait && wait.need() == WindowWait.Need.ALL);
  }

  /** The program's receives and probes that it waits for, each as a probe. */
  List<Probe> sought(Condition condition) {
    return switch (condition) {
      case Probe probe -> List.of(probe);
      case ReceiveRequest receive when receive.tag() >= ANY_TAG ->
          List.of(new Probe(pml, receive.comm(), receive.rank(), receive.tag()));
      case Completions some ->
          pending(some).stream().limit(MOST_DESCRIBED).flatMap(r -> sought(r).stream()).toList();
      default -> List.of();
    };
  }

  static String envelope(int tag, Object comm) {
    return (tag == ANY_TAG ? "with any tag" : "with tag " + tag) + " on " + comm;
  }

  private static String wildcard(int source) {
    return source == ANY_SOURCE ? "from any source " : "";
  }

  private static String describe(Call call) {
    String root = call.collective().hasRoot() ? " with root " + call.root() : "";
    return call.collective() + root + " on " + call.comm();
  }

  private String describe(List<? extends Request> requests, String conjunction) {
    String first =
        requests.stream()
            .limit(MOST_DESCRIBED)
            .map(this::describe)
            .map(text -> text.isEmpty() ? "another request" : text)
            .collect(Collectors.joining(conjunction));
    int more = requests.size() - MOST_DESCRIBED;
    return more > 0 ? first + conjunction + more + " more" : first;
  }

  private static List<Request> pending(Completions some) {
    return some.unfinished().filter(request -> !request.isMet()).toList();
  }

  private List<SendRequest> unmatchedSends() {
    return pml.module().pending().unmatched();
  }

  private Need from(Communicator comm, int source) {
    return Need.anyOf(
        source == ANY_SOURCE
            ? comm.remote().stream()
                .filter(peer -> !lost.contains(peer))
                .boxed()
                .collect(Collectors.toSet())
            : Set.of(comm.remote().peer(source)));
  }

  private Need allOf(Completions some) {
    Set<Set<Integer>> choices = new HashSet<>();
    some.unfinished()
        .filter(request -> !request.isMet())
        .limit(MOST_CONSIDERED)
        .forEach(request -> choices.addAll(need(request).choices()));
    return new Need(choices, "");
  }

  private Need anyOf(List<? extends Request> requests) {
    Set<Integer> peers = new HashSet<>();
    for (Request request : requests) {
      Need need = need(request);
      if (need.equals(Need.NOTHING)) {
        return need;
      }
      need.choices().forEach(peers::addAll);
    }
    return Need.anyOf(peers);
  }

  private static Need ofWindow(WindowWait wait) {
    List<Integer> peers = wait.peers();
    if (peers.isEmpty()) {
      return Need.NOTHING;
    }
    boolean exclusive = wait.need() == WindowWait.Need.EXCLUSIVE_UNLOCK;
    return switch (wait.need()) {
      case SERVICE -> Need.NOTHING;
      case ALL -> Need.allOf(Set.copyOf(peers));
      case UNLOCK, EXCLUSIVE_UNLOCK ->
          new Need(Set.of(), Need.lockName(wait.windowKey(), peers.getFirst(), exclusive));
    };
  }
}
