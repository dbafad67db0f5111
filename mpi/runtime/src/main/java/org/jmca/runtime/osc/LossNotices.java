package org.jmca.runtime.osc;

import java.util.ArrayList;
import java.util.List;
import org.jmca.runtime.route.PeerRoute;
import org.jmca.runtime.route.Router;
import org.jmca.spi.Progress;
import org.jmca.spi.btl.Route;
import org.jmca.spi.osc.OscModule;

/**
 * Tells a window's other members that this one has lost its module or has left, so that they do not
 * wait for it in vain. A notice is the receiver's number for the window, and the ordinal of its
 * kind. Used under the lock.
 */
final class LossNotices implements Progress.Source {
  static final int TAG = OscModule.LAST_TAG + 1;

  enum Kind {
    /** The window fails on every member. */
    COMPONENT_STOPPED,
    /** It has left while it waited for a lock, with the same result. */
    LEFT_LOCKING,
    /** It has left in the midst of something that the others need, with the same result. */
    LEFT_FOR_ALL,
    /** It has left in order. */
    LEFT
  }

  private record Notice(PeerRoute route, int number, Kind kind) {}

  private final Progress progress;
  private final Router routes;
  private final List<Notice> unsent = new ArrayList<>();

  LossNotices(Progress progress, Router routes) {
    this.progress = progress;
    this.routes = routes;
  }

  void announce(Window window, Kind kind) {
    if (unsent.isEmpty()) {
      progress.activate(this);
    }
    for (int member = 0; member < window.comm().size(); member++) {
      PeerRoute route = routes.route(window.comm().local().peer(member));
      unsent.add(new Notice(route, window.shape.numbers()[member], kind));
    }
    poll();
  }

  @Override
  public int poll() {
    int before = unsent.size();
    unsent.removeIf(LossNotices::send);
    if (unsent.isEmpty()) {
      progress.deactivate(this);
    }
    return before - unsent.size();
  }

  private static boolean send(Notice notice) {
    long at = notice.route.claim(TAG, 2 * Integer.BYTES);
    if (at != Route.FULL) {
      notice.route.buffer().putInt(at, notice.number);
      notice.route.buffer().putInt(at + Integer.BYTES, notice.kind.ordinal());
      notice.route.commit();
    }
    return at != Route.FULL || notice.route.isRetired();
  }
}
