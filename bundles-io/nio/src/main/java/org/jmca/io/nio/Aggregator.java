package org.jmca.io.nio;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jmca.spi.datatype.TypeCodec;
import org.jmca.spi.io.Access;
import org.jmca.spi.io.FileGroup;
import org.jmca.spi.io.View;
import org.jspecify.annotations.Nullable;

/** Decides with the other members whether a collective access is worth aggregating. */
final class Aggregator {
  /** From this mean length on, a piece costs less to write than to send. */
  private static final int LARGE_PIECE = 16 * 1024;

  /** The bytes at the start of an access by which its pieces are judged. */
  private static final int SAMPLE = 4 * LARGE_PIECE;

  /** What a member says of its access. A window of 0 vetoes aggregation. */
  private record Claim(
      long position, long end, long first, long last, long window, long fileSize, boolean small) {
    static Claim of(long[] words) {
      return new Claim(words[0], words[1], words[2], words[3], words[4], words[5], words[6] != 0);
    }

    long[] words() {
      return new long[] {position, end, first, last, window, fileSize, small ? 1 : 0};
    }
  }

  private final FileGroup group;
  private final Storage storage;
  private final Workspace workspace;
  private @Nullable View ownView;
  private List<View> views = List.of();

  Aggregator(FileGroup group, Storage storage, Workspace workspace) {
    this.group = group;
    this.storage = storage;
    this.workspace = workspace;
  }

  /**
   * Collective. Returns null on every member unless their accesses interleave in small pieces.
   *
   * @param fileSize where a read must stop; {@code Long.MAX_VALUE} for a write
   */
  @Nullable TwoPhase plan(Access access, int mostWindow, long fileSize) {
    if (group.comm().size() == 1) {
      return null;
    }
    List<Claim> claims =
        Arrays.stream(group.allGather(claim(access, mostWindow, fileSize).words()))
            .map(Claim::of)
            .toList();
    List<Claim> busy =
        claims.stream()
            .filter(claim -> claim.position < claim.end)
            .sorted(Comparator.comparingLong(Claim::first))
            .toList();
    long window = claims.stream().mapToLong(Claim::window).min().orElseThrow();
    if (window == 0 || busy.stream().noneMatch(Claim::small) || !interleave(busy)) {
      return null;
    }
    long span = busy.stream().mapToLong(Claim::last).max().orElseThrow() - busy.getFirst().first;
    window = Math.min(window, Math.max(NioModule.LEAST_WINDOW, span / claims.size() + 1));
    long end = claims.stream().mapToLong(Claim::fileSize).min().orElseThrow();
    learnViews(access.view());
    List<Share> shares = new ArrayList<>();
    for (Claim claim : claims) {
      Share share = new Share(views.get(shares.size()), claim.position, claim.end);
      shares.add(end < share.endOffset() ? share.within(0, end) : share);
    }
    return new TwoPhase(group, storage, new Payload(access), shares, window, workspace);
  }

  private static Claim claim(Access access, int window, long fileSize) {
    View view = access.view();
    if (access.bytes() == 0) {
      return new Claim(0, 0, 0, 0, window, fileSize, false);
    }
    long sample = Math.min(SAMPLE, access.bytes());
    long pieces = Pieces.count(view, access.position(), sample);
    return new Claim(
        access.position(),
        access.end(),
        view.offsetOf(access.position()),
        view.offsetOf(access.end() - 1),
        view.filetype().ascends() ? window : 0,
        fileSize,
        pieces > 1 && sample / pieces < LARGE_PIECE);
  }

  private static boolean interleave(List<Claim> byFirstOffset) {
    for (int i = 1; i < byFirstOffset.size(); i++) {
      if (byFirstOffset.get(i).first <= byFirstOffset.get(i - 1).last) {
        return true;
      }
    }
    return false;
  }

  /** With every member's view at hand, no list of pieces need ever be sent. */
  @SuppressWarnings("ReferenceEquality") // members get new objects together, equal or not
  private void learnViews(View own) {
    if (own != ownView) {
      long[][] displacements = group.allGather(own.displacement());
      List<View> learnt = new ArrayList<>();
      for (byte[] filetype : group.allGatherBytes(TypeCodec.encode(own.filetype()))) {
        long displacement = displacements[learnt.size()][0];
        learnt.add(new View(displacement, TypeCodec.decode(filetype), own.external32()));
      }
      views = learnt;
      ownView = own;
    }
  }
}
