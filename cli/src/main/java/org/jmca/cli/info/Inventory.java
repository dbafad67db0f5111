package org.jmca.cli.info;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jmca.base.Candidate;
import org.jmca.base.ComponentState;
import org.jmca.base.CounterInfo;
import org.jmca.base.Framework;
import org.jmca.base.Identity;
import org.jmca.base.Instance;
import org.jmca.base.Mca;
import org.jmca.base.ParamInfo;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.runtime.RankParams;

/** What a rank would find, short of making any module. Everything is sorted by name. */
record Inventory(List<Found> components, List<ParamInfo> params, List<CounterInfo> counters) {
  record Found(Identity identity, ComponentState state, String reason) {
    boolean isUsable() {
      return state == ComponentState.OPEN;
    }
  }

  static Inventory take(ParamSources sources) {
    Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    try (Container container = Container.embedded(sources, temporary);
        Mca mca = container.newMca(sources)) {
      RankParams.register(mca.context("mpi"));
      List<Instance<?>> instances = new ArrayList<>();
      List<Framework<?>> frameworks = container.frameworks(mca.context("mca").log());
      frameworks.forEach(framework -> instances.addAll(mca.register(framework)));
      // Before opening, which takes away the parameters of a component that cannot work here.
      List<ParamInfo> params = new ArrayList<>(mca.params());
      List<CounterInfo> counters = new ArrayList<>(mca.counters());
      mca.reportParamMistakes();
      frameworks.forEach(mca::open);
      params.sort(Comparator.comparing(ParamInfo::name));
      counters.sort(Comparator.comparing(CounterInfo::name));
      List<Found> found = new ArrayList<>();
      for (Instance<?> instance : instances) {
        found.add(new Found(instance.identity(), instance.state(), instance.reason()));
      }
      List<String> known = frameworks.stream().map(Framework::name).toList();
      for (Candidate candidate : container.candidates()) {
        if (!known.contains(candidate.identity().framework())) {
          found.add(
              new Found(
                  candidate.identity(),
                  ComponentState.FAILED,
                  "no bundle declares its framework with @McaFramework"));
        }
      }
      found.sort(Comparator.comparing(component -> component.identity().toString()));
      return new Inventory(found, params, counters);
    }
  }
}
