package org.jmca.runtime.fault;

import org.jmca.base.Log;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.route.LauncherConnection;
import org.jmca.runtime.route.LostPeers;

/** How a job finds its dead ranks, and meets without them. */
public interface FailureDetector extends LostPeers.Arbiter {
  /**
   * Returns once every living rank has called it as often as this one. It blocks.
   *
   * @param isLast whether ranks may leave the job after it
   */
  void fence(boolean isLast);

  /**
   * Collective, as the end of Init in a job that survives failures. A launcher that tells of deaths
   * is trusted to; under any other, the ranks watch each other.
   */
  static FailureDetector start(
      LauncherConnection launcher, LostPeers lost, ControlChannel control, Log log) {
    MutualWatch mutual = new MutualWatch(launcher, lost, control, log);
    FailureDetector detector =
        launcher.surviveFailures(lost::report) ? new ByLauncher(launcher) : mutual.begin();
    lost.useArbiter(detector);
    return detector;
  }

  /** The launcher sees each process end, and decides for all ranks. */
  record ByLauncher(LauncherConnection launcher) implements FailureDetector {
    @Override
    public void suspect(int rank, String reason) {
      launcher.expel(rank, reason);
    }

    @Override
    public void fence(boolean isLast) {
      launcher.fence();
    }
  }
}
