package org.jmca.runtime.osc;

import java.util.ArrayList;
import java.util.List;
import org.jmca.spi.Progress;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.Route;
import org.jmca.spi.osc.OscModule;

/**
 * Tells a window's other members that this one has lost its module, so that they do not wait for it
 * in vain. A notice is the receiver's number for the window. Used under the lock.
 */
final class Notices implements Progress.Source {
  static final int TAG = OscModule.LAST_TAG + 1;

  private record Notice(Route route, int number) {}

  private final RankView rank;
  private final List<Notice> unsent = new ArrayList<>();

  Notices(RankView rank) {
    this.rank = rank;
  }

  void announceLoss(Window window) {
    if (unsent.isEmpty()) {
      rank.progress().activate(this);
    }
    for (int member = 0; member < window.comm().size(); member++) {
      Route route = rank.route(window.comm().local().peer(member));
      unsent.add(new Notice(route, window.shape.numbers()[member]));
    }
    poll();
  }

  @Override
  public int poll() {
    int before = unsent.size();
    unsent.removeIf(Notices::send);
    if (unsent.isEmpty()) {
      rank.progress().deactivate(this);
    }
    return before - unsent.size();
  }

  private static boolean send(Notice notice) {
    long at = notice.route.claim(TAG, Integer.BYTES);
    if (at != Route.FULL) {
      notice.route.buffer().putInt(at, notice.number);
      notice.route.commit();
    }
    return at != Route.FULL;
  }
}
