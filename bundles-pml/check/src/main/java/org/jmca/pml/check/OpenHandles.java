package org.jmca.pml.check;

import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.zip.CRC32C;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.RankView;
import org.jmca.spi.Request;
import org.jmca.spi.datatype.Contents;
import org.jmca.spi.pml.PmlState.Memo;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.SendRequest;
import org.jmca.spi.pml.Transfer;
import org.jmca.support.CallSite;

/** The requests and handles that the program holds, and the buffers that the requests own. */
final class OpenHandles {
  private static final String REQUEST = "check/request";
  private static final String HANDLE = "check/handle";
  // A program that never waits or frees must not run out of memory because it is checked.
  private static final int MOST_FOLLOWED = 100_000;
  private static final long NO_SUM = -1;

  private record Begun(CallSite site, long sum) {}

  private final RankView rank;
  private final IdentityHashMap<Request, Begun> requests = new IdentityHashMap<>();
  private final IdentityHashMap<Object, String> handles = new IdentityHashMap<>();
  private final ReceiveBuffers receiveBuffers = new ReceiveBuffers();
  private final byte[] piece = new byte[16 * 1024];

  OpenHandles(RankView rank) {
    this.rank = rank;
  }

  void began(Request request, CallSite site) {
    if (requests.size() < MOST_FOLLOWED) {
      add(request, new Begun(site, request instanceof SendRequest send ? sum(send) : NO_SUM));
    }
  }

  void ended(Request request, boolean seenComplete) {
    Begun begun = requests.remove(request);
    if (request instanceof ReceiveRequest receive) {
      receiveBuffers.remove(receive);
    } else if (begun != null && seenComplete && request instanceof SendRequest send) {
      long now = sum(send);
      if (now != begun.sum() && now != NO_SUM && begun.sum() != NO_SUM) {
        abort(
            "a send buffer was changed while in flight\n  %s began %s\n  and changed the buffer before %s"
                .formatted(rank.self(), describe(send, begun.site()), CallSite.here()));
      }
    }
  }

  /** Ends the job if a receive that the program has not completed owns some of the buffer. */
  void requireUnowned(ReceiveRequest request, CallSite site) {
    ReceiveRequest owner = receiveBuffers.overlapping(request);
    Begun begun = owner == null ? null : requests.get(owner);
    if (owner != null && begun != null) {
      abort(
          "the buffers of two pending receives overlap\n  %s began %s\n  and then %s"
              .formatted(rank.self(), describe(owner, begun.site()), describe(request, site)));
    }
  }

  void made(Object handle, String kind) {
    if (handles.size() < MOST_FOLLOWED) {
      handles.put(handle, kind + " made by " + CallSite.here());
    }
  }

  void freed(Object handle) {
    handles.remove(handle);
  }

  Tally leaks() {
    Tally tally = new Tally();
    requests.forEach(
        (request, begun) -> {
          if (!request.isCancelled()) {
            tally.add("leaked request, never waited for: " + describe(request, begun.site()));
          }
        });
    handles.values().forEach(handle -> tally.add("leaked handle, never freed: " + handle));
    return tally;
  }

  Tally incomplete() {
    Tally tally = new Tally();
    requests.forEach(
        (request, begun) -> {
          if (!request.isMet()) {
            tally.add("never completed: " + describe(request, begun.site()));
          }
        });
    return tally;
  }

  void handOver(List<Memo> memos) {
    requests.forEach(
        (request, begun) ->
            memos.add(new Memo(REQUEST, List.of(request, begun.site(), begun.sum()))));
    handles.forEach((handle, origin) -> memos.add(new Memo(HANDLE, List.of(handle, origin))));
  }

  void takeOver(Memo memo) {
    List<Object> values = memo.values();
    if (memo.topic().equals(REQUEST)) {
      add((Request) values.get(0), new Begun((CallSite) values.get(1), (Long) values.get(2)));
    } else if (memo.topic().equals(HANDLE)) {
      handles.put(values.get(0), (String) values.get(1));
    }
  }

  private void add(Request request, Begun begun) {
    requests.put(request, begun);
    if (request instanceof ReceiveRequest receive && receive.rank() != Communicator.PROC_NULL) {
      receiveBuffers.add(receive);
    }
  }

  private long sum(SendRequest send) {
    if (send.rank() == Communicator.PROC_NULL) {
      return NO_SUM;
    }
    CRC32C sum = new CRC32C();
    MemorySegment to = MemorySegment.ofArray(piece);
    try {
      for (long done = 0; done < send.bytes(); done += piece.length) {
        int length = (int) Math.min(piece.length, send.bytes() - done);
        send.type().pack(send.base(), send.offset(), done, to, 0, length);
        sum.update(piece, 0, length);
      }
    } catch (IllegalStateException | MpiError closed) {
      // The send itself fails, if it still needed the memory.
      return NO_SUM;
    }
    return sum.getValue();
  }

  private static String describe(Request request, CallSite site) {
    if (!(request instanceof Transfer transfer) || transfer.bytes() == 0) {
      return site.toString();
    }
    int partner = transfer.rank();
    return "%s, of %s %s %s with %s on %s"
        .formatted(
            site,
            Contents.of(transfer.type(), transfer.bytes()),
            transfer instanceof SendRequest ? "to" : "from",
            switch (partner) {
              case Communicator.ANY_SOURCE -> "any rank";
              case Communicator.PROC_NULL -> "PROC_NULL";
              default -> "rank " + partner;
            },
            transfer.tag() == Communicator.ANY_TAG ? "any tag" : "tag " + transfer.tag(),
            transfer.comm());
  }

  private void abort(String report) {
    rank.abort(new MpiError(ErrorClass.BUFFER, report));
  }
}
