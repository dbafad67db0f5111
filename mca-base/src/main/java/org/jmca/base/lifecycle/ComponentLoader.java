package org.jmca.base.lifecycle;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Locale;
import org.jmca.base.Component;
import org.jmca.base.Context;
import org.jmca.base.Framework;
import org.jmca.base.Identity;
import org.jmca.base.McaComponent;
import org.jmca.base.McaException;
import org.jmca.base.Param;
import org.jmca.base.catalog.Entry;

/** Gets from a component's metadata to its class, and from its class to its parameters. */
final class ComponentLoader {
  private ComponentLoader() {}

  /** The class, if it is who its metadata says it is. */
  static <C extends Component> Class<? extends C> load(Entry entry, Framework<C> framework) {
    Class<?> type = entry.load();
    if (entry.verifiedPriority().isEmpty()) {
      requireIdentity(entry, type);
    }
    if (!framework.type().isAssignableFrom(type)) {
      throw new McaException(
          "its class " + type.getName() + " does not implement " + framework.type().getName());
    }
    return type.asSubclass(framework.type());
  }

  private static void requireIdentity(Entry entry, Class<?> type) {
    McaComponent says = type.getAnnotation(McaComponent.class);
    String claim =
        says == null
            ? "has no @McaComponent"
            : "says '" + says.framework() + "/" + says.name() + "'";
    Identity identity = entry.identity();
    if (says == null
        || !says.framework().equals(identity.framework())
        || !says.name().equals(identity.name())) {
      throw new McaException(
          "its manifest says '" + identity + "', but its class " + type.getName() + " " + claim);
    }
  }

  static void registerParamFields(Class<?> component, Context context)
      throws IllegalAccessException {
    for (Class<?> type = component;
        type != null && type != Object.class;
        type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getType() == Param.class && Modifier.isStatic(field.getModifiers())) {
          field.setAccessible(true);
          context.setting((Param<?>) field.get(null));
        }
      }
    }
  }

  static Param<Integer> priorityOf(Entry entry, Class<?> component) {
    int priority =
        entry
            .verifiedPriority()
            .orElseGet(() -> component.getAnnotation(McaComponent.class).priority());
    return Param.integer(
            "priority",
            priority,
            "The higher priority wins; a negative one takes this component out.")
        .settable()
        .level(6);
  }

  /** Whether {@code mca_base_component_show_load_errors} asks for a warning of this component. */
  static boolean showsErrorsOf(Identity identity, String setting) {
    String list = setting.toLowerCase(Locale.ROOT);
    if (list.equals("all") || list.equals("none")) {
      return list.equals("all");
    }
    try {
      return Param.bool("", true, "").parse(list);
    } catch (IllegalArgumentException notBoolean) {
      boolean listed = false;
      for (String item : Param.list("", "", "").parse(list.replace("^", ""))) {
        listed |= item.equals(identity.framework()) || item.equals(identity.toString());
      }
      return listed != list.startsWith("^");
    }
  }
}
