package org.jmca.base.catalog;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Identity;
import org.jmca.base.McaComponent;
import org.jmca.base.McaException;
import org.jmca.base.McaFramework;
import org.jspecify.annotations.Nullable;

/** Components that are linked in as plain classes. They have no versions, and never change. */
public final class ClassCatalog implements Catalog {
  private final List<Entry> entries = new ArrayList<>();

  public ClassCatalog(List<Class<?>> classes) {
    for (Class<?> type : classes) {
      McaComponent says = type.getAnnotation(McaComponent.class);
      if (says == null) {
        throw new McaException(type.getName() + " has no @McaComponent");
      }
      String none = Identities.NO_VERSION;
      Identity identity =
          new Identity(
              says.framework(),
              says.name(),
              List.of(says.aliases()),
              none,
              none,
              says.wire(),
              none);
      entries.add(
          new Entry(identity, "class " + type.getName()) {
            @Override
            public Class<?> load() {
              return type;
            }
          });
    }
  }

  @Override
  public List<Entry> entries() {
    return entries.stream().filter(entry -> !entry.isWithdrawn()).toList();
  }

  @Override
  public List<FrameworkEntry> frameworks() {
    List<FrameworkEntry> declared = new ArrayList<>();
    for (Entry entry : entries) {
      for (Class<?> type : entry.load().getInterfaces()) {
        McaFramework says = type.getAnnotation(McaFramework.class);
        if (says != null) {
          declared.add(new FrameworkEntry(says.name(), entry.origin(), () -> type));
        }
      }
    }
    return declared;
  }

  @Override
  public List<String> problems() {
    return List.of();
  }

  @Override
  public @Nullable String property(String key) {
    return null;
  }

  @Override
  public Entry install(String origin, InputStream jar) {
    throw new McaException(
        "cannot install " + origin + ": these components are not in an OSGi container");
  }

  @Override
  public void addWatcher(Watcher watcher) {}

  @Override
  public void removeWatcher(Watcher watcher) {}

  @Override
  public void close() {}
}
