package org.jmca.base.shell;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jmca.base.ParamInfo;
import org.jmca.base.container.ComponentTable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;

/** The shell finds these commands by reflection, and shows what they throw. */
public final class ShellCommands {
  private final ContainerHosts container;

  private ShellCommands(BundleContext context) {
    this.container = new ContainerHosts(context);
  }

  /** Several bundles may do this, as their commands all act alike. */
  public static ServiceRegistration<?> register(BundleContext context) {
    Map<String, Object> names =
        Map.of(
            "osgi.command.scope",
            "mca",
            "osgi.command.function",
            new String[] {"list", "params", "set", "status"});
    return context.registerService(
        ShellCommands.class, new ShellCommands(context), FrameworkUtil.asDictionary(names));
  }

  /** Prints each host's components, and then those of the frameworks that nobody hosts. */
  public void list() {
    List<ShellTarget> hosts = container.all();
    hosts.forEach(host -> System.out.println(host.list().stripTrailing()));
    String rest =
        container.withUnhosted(hosts, (_, instances) -> ComponentTable.of(instances, "ready"));
    if (!rest.isEmpty() || hosts.isEmpty()) {
      System.out.print(
          rest.isEmpty()
              ? "There is no component.\n"
              : "Of frameworks that no host has open:\n" + rest);
    }
  }

  /** Prints what each host is doing. */
  public void status() {
    List<ShellTarget> hosts = container.all();
    hosts.forEach(host -> System.out.println(host.status().stripTrailing()));
    if (hosts.isEmpty()) {
      System.out.println("No host is open.");
    }
  }

  /** Prints every parameter with its value and its source. */
  public void params() {
    params("");
  }

  /** Prints the parameters whose names begin so. */
  public void params(String prefix) {
    List<String> lines =
        container.params().stream()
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
    List<ShellTarget> hosts = container.all();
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
}
