package org.jmca.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jmca.base.ComponentState;
import org.jmca.base.Components;
import org.jmca.base.Instance;
import org.jmca.runtime.coll.CollSelector;
import org.jmca.runtime.route.Card;
import org.jmca.runtime.route.LauncherConnection;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.ptl.JobInfo;

/**
 * Finds the coll components that every rank has at Init. Members that chose among different ones
 * would run different algorithms, and a container may not have started all of its bundles yet.
 */
final class CommonCollectives {
  private static final String OWN_KEY = "coll";
  private static final String COMMON_KEY = "coll.common";

  private final LauncherConnection launcher;
  private final List<String> own = new ArrayList<>();

  /** Publishes this rank's, ahead of Init's first fence. */
  CommonCollectives(LauncherConnection launcher, Components<CollComponent> colls) {
    this.launcher = launcher;
    for (Instance<CollComponent> instance : colls.instances()) {
      if (instance.state() == ComponentState.OPEN) {
        own.add(Card.protocol(instance.identity()));
      }
    }
    if (launcher.job().rank() != 0) {
      put(OWN_KEY, own);
    }
  }

  /** Collective, after that fence: keeps the selector to them, until the first change. */
  void restrict(CollSelector selector) {
    JobInfo job = launcher.job();
    if (job.size() == 1) {
      return;
    }
    List<String> common = new ArrayList<>(own);
    if (job.rank() == 0) {
      for (int rank = 1; rank < job.size(); rank++) {
        common.retainAll(get(rank, OWN_KEY));
      }
      put(COMMON_KEY, common);
    }
    launcher.fence();
    if (job.rank() != 0) {
      common.retainAll(get(0, COMMON_KEY));
    }
    if (common.size() < own.size()) {
      selector.chooseBy((component, _) -> common.contains(Card.protocol(component)), null, false);
    }
  }

  private void put(String key, List<String> protocols) {
    launcher.put(key, String.join("\n", protocols).getBytes(UTF_8));
  }

  private List<String> get(int rank, String key) {
    byte[] value = launcher.get(rank, key);
    return value == null ? List.of() : Arrays.asList(new String(value, UTF_8).split("\n"));
  }
}
