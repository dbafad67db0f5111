package org.jmca.base.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jmca.base.Framework;
import org.jmca.base.Instance;
import org.jmca.base.Mca;
import org.jmca.base.ParamInfo;
import org.jmca.base.container.Container;
import org.jmca.base.container.ForeignContainer;
import org.jmca.base.container.ParamSources;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;

/** The hosts of a container, and the components that none of them has. */
public final class ContainerHosts {
  private final BundleContext context;

  public ContainerHosts(BundleContext context) {
    this.context = context;
  }

  /** Those of each host, and then the rest. */
  public List<ParamInfo> params() {
    List<ShellTarget> hosts = all();
    List<ParamInfo> params = new ArrayList<>();
    hosts.forEach(host -> params.addAll(host.params()));
    Set<String> hosted = params.stream().map(ParamInfo::name).collect(Collectors.toSet());
    withUnhosted(hosts, (mca, _) -> mca.params()).stream()
        .filter(param -> !hosted.contains(param.name()))
        .forEach(params::add);
    return params;
  }

  List<ShellTarget> all() {
    List<ShellTarget> hosts = new ArrayList<>();
    try {
      for (ServiceReference<ShellTarget> service :
          new TreeSet<>(context.getServiceReferences(ShellTarget.class, null)).reversed()) {
        ShellTarget host = context.getService(service);
        if (host != null) {
          hosts.add(host);
          context.ungetService(service);
        }
      }
    } catch (InvalidSyntaxException noFilter) {
      throw new AssertionError(noFilter);
    }
    return hosts;
  }

  /** It registers their components, which opens nothing. */
  <T> T withUnhosted(List<ShellTarget> hosts, BiFunction<Mca, List<Instance<?>>, T> question) {
    List<String> hosted =
        hosts.stream().flatMap(host -> host.frameworks().stream()).map(Framework::name).toList();
    try (Container container = ForeignContainer.of(context);
        Mca mca = container.newMca(ParamSources.ofProcess())) {
      List<Instance<?>> instances = new ArrayList<>();
      for (Framework<?> framework : container.frameworks(mca.context("mca").log())) {
        if (!hosted.contains(framework.name())) {
          instances.addAll(mca.register(framework));
        }
      }
      return question.apply(mca, instances);
    }
  }
}
