package org.jmca.base.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jmca.base.Identity;
import org.jmca.base.McaComponent;
import org.jmca.base.McaException;
import org.jspecify.annotations.Nullable;

/**
 * Component bundles whose classes the {@link ComponentLinker} has put on the class path, where the
 * JVM's ahead-of-time cache covers them. Its index has a line for each, with tabs between:
 *
 * <pre>
 * class  framework  name  aliases  MCA version  API version  wire version  version  priority  on demand  the jar's URI
 * </pre>
 */
final class LinkedComponents {
  static final String INDEX = "META-INF/jmca/linked";

  private final class Linked extends Entry {
    private final String className;
    private final int priority;
    private final boolean onDemand;

    Linked(Identity identity, String origin, String className, int priority, boolean onDemand) {
      super(identity, origin);
      this.className = className;
      this.priority = priority;
      this.onDemand = onDemand;
    }

    /** Its classes stay, whereas its file may have been replaced. */
    @Override
    EarlierVersion archive() {
      return () -> {
        Entry again = new Linked(identity(), origin(), className, priority, onDemand);
        again.hide();
        onReinstall.accept(again);
        return again;
      };
    }

    /** The JVM would spend 25 ms on making the classes of the first annotation that is read. */
    @Override
    public OptionalInt verifiedPriority() {
      return OptionalInt.of(priority);
    }

    @Override
    public boolean isOnDemand() {
      return onDemand;
    }

    @Override
    public Class<?> load() {
      try {
        return Class.forName(className, false, loader);
      } catch (ClassNotFoundException e) {
        throw new McaException("the start-up cache has no class '" + className + "'");
      }
    }
  }

  private final Map<String, String[]> byLocation = new HashMap<>();
  private final ClassLoader loader;
  private final Consumer<Entry> onReinstall;

  LinkedComponents(ClassLoader loader, Consumer<Entry> onReinstall) {
    this.loader = loader;
    this.onReinstall = onReinstall;
    try (InputStream index = loader.getResourceAsStream(INDEX)) {
      String text = index == null ? "" : new String(index.readAllBytes(), UTF_8);
      for (String line : text.split("\n", 0)) {
        String[] fields = line.split("\t", -1);
        byLocation.put(fields[fields.length - 1], fields);
      }
    } catch (IOException e) {
      throw new McaException(
          "the start-up cache is damaged; delete the folder of " + loader.getResource(INDEX), e);
    }
  }

  /** The line of the index for a bundle at that location. */
  static String describe(Class<?> component, Identity identity, String location) {
    return String.join(
        "\t",
        component.getName(),
        identity.framework(),
        identity.name(),
        String.join(",", identity.aliases()),
        identity.mcaVersion(),
        identity.apiVersion(),
        Integer.toString(identity.wireVersion()),
        identity.version(),
        Integer.toString(component.getAnnotation(McaComponent.class).priority()),
        Boolean.toString(component.getAnnotation(McaComponent.class).onDemand()),
        location);
  }

  /** Null unless that very file has been linked. */
  @Nullable Entry entryOf(ComponentFiles.Found file) {
    String[] fields = byLocation.get(file.location());
    if (fields == null) {
      return null;
    }
    List<String> aliases = fields[3].isEmpty() ? List.of() : List.of(fields[3].split(",", -1));
    int wire = Integer.parseInt(fields[6]);
    Identity identity =
        new Identity(fields[1], fields[2], aliases, fields[4], fields[5], wire, fields[7]);
    return new Linked(
        identity,
        file.origin(),
        fields[0],
        Integer.parseInt(fields[8]),
        Boolean.parseBoolean(fields[9]));
  }
}
