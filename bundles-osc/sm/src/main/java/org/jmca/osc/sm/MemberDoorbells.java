package org.jmca.osc.sm;

import org.jmca.spi.Doorbell;
import org.jmca.spi.Members;
import org.jmca.spi.RankView;
import org.jspecify.annotations.Nullable;

/** The doorbells of a window's members, found as they are needed. Used under the lock. */
final class MemberDoorbells {
  private final RankView rank;
  private final Members members;
  private final @Nullable Doorbell[] known;

  MemberDoorbells(RankView rank, Members members) {
    this.rank = rank;
    this.members = members;
    this.known = new Doorbell[members.size()];
  }

  void ring(int member) {
    Doorbell bell = known[member];
    if (bell == null) {
      int peer = members.peer(member);
      bell = peer == rank.self().index() ? rank.progress()::wake : rank.doorbell(peer);
      known[member] = bell;
    }
    bell.ring();
  }

  void ringAll() {
    for (int member = 0; member < known.length; member++) {
      ring(member);
    }
  }
}
