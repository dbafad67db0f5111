package org.jmca.base.catalog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jmca.base.McaComponent;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Filter;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/**
 * Puts the resolver's refusal of a bundle into words, with the version needed and those on offer.
 */
final class Refusal {
  private Refusal() {}

  static String explain(BundleContext context, BundleRevision revision, String resolversWords) {
    List<String> unmet = unmet(context, revision);
    return "its bundle does not resolve: "
        + (unmet.isEmpty() ? resolversWords : String.join("; ", unmet));
  }

  /** Each requirement that no installed bundle meets, in words. */
  static List<String> unmet(BundleContext context, BundleRevision revision) {
    List<String> unmet = new ArrayList<>();
    Map<String, List<BundleCapability>> byNamespace = new HashMap<>();
    for (BundleRequirement need : revision.getDeclaredRequirements(null)) {
      if (!need.getDirectives().containsKey("resolution")
          && need.getDirectives().getOrDefault("effective", "resolve").equals("resolve")) {
        List<BundleCapability> offers =
            byNamespace.computeIfAbsent(
                need.getNamespace(), namespace -> offers(context, namespace));
        if (!isMet(need, offers)) {
          unmet.add(describe(need, offers));
        }
      }
    }
    return unmet;
  }

  /** Equinox parses the filter anew for each match, so it is asked only about likely offers. */
  private static boolean isMet(BundleRequirement need, List<BundleCapability> offers) {
    String text = need.getDirectives().get("filter");
    try {
      Filter filter = text == null ? null : FrameworkUtil.createFilter(text);
      return offers.stream()
          .filter(offer -> filter == null || filter.matches(offer.getAttributes()))
          .anyMatch(need::matches);
    } catch (InvalidSyntaxException _) {
      return false;
    }
  }

  private static List<BundleCapability> offers(BundleContext context, String namespace) {
    List<BundleCapability> offers = new ArrayList<>();
    for (Bundle bundle : context.getBundles()) {
      BundleRevision revision = bundle.adapt(BundleRevision.class);
      if (revision != null) {
        offers.addAll(revision.getDeclaredCapabilities(namespace));
      }
    }
    return offers;
  }

  private static String describe(BundleRequirement need, List<BundleCapability> offers) {
    String namespace = need.getNamespace();
    String filter = need.getDirectives().getOrDefault("filter", "");
    Matcher name =
        Pattern.compile("\\(" + Pattern.quote(namespace) + "=([^)]+)\\)").matcher(filter);
    boolean named = name.find();
    String what =
        namespace.equals(McaComponent.MCA_NAMESPACE) ? "MCA" : named ? name.group(1) : namespace;
    Set<String> versions = new TreeSet<>();
    for (BundleCapability offer : offers) {
      if (!named || name.group(1).equals(offer.getAttributes().get(namespace))) {
        versions.add(Identities.text(offer.getAttributes(), "version", Identities.NO_VERSION));
      }
    }
    String version = Identities.lowestVersion(filter);
    return "it was built for "
        + (version == null ? what : what + " " + version)
        + ", and this container has "
        + (versions.isEmpty() ? "none" : String.join(" and ", versions));
  }
}
