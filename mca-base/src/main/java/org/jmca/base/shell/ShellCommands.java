package org.jmca.base.shell;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jmca.base.Framework;
import org.jmca.base.Instance;
import org.jmca.base.Mca;
import org.jmca.base.ParamInfo;
import org.jmca.base.container.ComponentTable;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;

/** The shell finds these commands by reflection, and shows what they throw. */
public final class ShellCommands {
  private final BundleContext context;

  private ShellCommands(BundleContext context) {
    this.context = context;
  }

  /** Several bundles may do this, as their commands all act alike. */
  public static ServiceRegistration<?> register(BundleContext context) {
    Map<String, Object> names =
        Map.of(
            "osgi.command.scope",
            "mca",
            "osgi.command.function",
            new String[] {"list", "params", "set"});
    return context.registerService(
        ShellCommands.class, new ShellCommands(context), FrameworkUtil.asDictionary(names));
  }

  /** Prints each host's components, and then those of the frameworks that nobody hosts. */
  public void list() {
    List<ShellTarget> hosts = hosts();
    hosts.forEach(host -> System.out.println(host.list().stripTrailing()));
    String rest = withUnhosted(hosts, (_, instances) -> ComponentTable.of(instances, "ready"));
    if (!rest.isEmpty() || hosts.isEmpty()) {
      System.out.print(
          rest.isEmpty()
              ? "There is no component.\n"
              : "Of frameworks that no host has open:\n" + rest);
    }
  }

  /** Prints every parameter with its value and its source. */
  public void params() {
    params("");
  }

  /** Prints the parameters whose names begin so. */
  public void params(String prefix) {
    List<ShellTarget> hosts = hosts();
    List<ParamInfo> all = new ArrayList<>();
    hosts.forEach(host -> all.addAll(host.params()));
    Set<String> hosted = all.stream().map(ParamInfo::name).collect(Collectors.toSet());
    withUnhosted(hosts, (mca, _) -> mca.params()).stream()
        .filter(param -> !hosted.contains(param.name()))
        .forEach(all::add);
    List<String> lines =
        all.stream()
            .filter(param -> param.name().startsWith(prefix))
            .sorted(Comparator.comparing(ParamInfo::name))
            .map(
                param ->
                    "%s = %s (%s%s)"
                        .formatted(
                            param.name(),
                            param.value(),
                            param.source(),
                            param.settable() ? ", settable" : ""))
            .distinct()
            .toList();
    if (lines.isEmpty()) {
      throw new IllegalArgumentException("no parameter's name begins with " + prefix);
    }
    lines.forEach(System.out::println);
  }

  /** Writes a settable parameter in every host that has it. */
  public void set(String name, String value) {
    List<ShellTarget> hosts = hosts();
    if (hosts.isEmpty()) {
      throw new IllegalArgumentException("no host is open, so " + name + " cannot be set");
    }
    List<ShellTarget> owners = hosts.stream().filter(host -> has(host, name)).toList();
    // With no owner, any host says what is wrong with the name.
    for (ShellTarget host : owners.isEmpty() ? hosts.subList(0, 1) : owners) {
      host.set(name, value).lines().forEach(System.out::println);
    }
  }

  private static boolean has(ShellTarget host, String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return host.params().stream()
        .anyMatch(param -> param.name().equals(lower) || param.synonyms().contains(lower));
  }

  private List<ShellTarget> hosts() {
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
  private <T> T withUnhosted(
      List<ShellTarget> hosts, BiFunction<Mca, List<Instance<?>>, T> question) {
    List<String> hosted =
        hosts.stream().flatMap(host -> host.frameworks().stream()).map(Framework::name).toList();
    try (Container container = Container.of(context);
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
