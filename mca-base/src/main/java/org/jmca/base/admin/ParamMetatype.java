package org.jmca.base.admin;

import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jmca.base.ParamInfo;
import org.jmca.base.shell.ContainerHosts;
import org.jspecify.annotations.Nullable;
import org.osgi.service.metatype.AttributeDefinition;
import org.osgi.service.metatype.MetaTypeProvider;
import org.osgi.service.metatype.ObjectClassDefinition;

/** Describes the parameters that the container's components declare now. */
record ParamMetatype(ContainerHosts hosts) implements MetaTypeProvider {
  /** Its plain type keeps the caller's verification from loading the API. */
  static Object of(ContainerHosts hosts) {
    return new ParamMetatype(hosts);
  }

  @Override
  public @Nullable ObjectClassDefinition getObjectClassDefinition(
      String id, @Nullable String locale) {
    if (!ContainerConfiguration.PID.equals(id)) {
      return null;
    }
    Map<String, AttributeDefinition> byName = new TreeMap<>();
    hosts.params().forEach(param -> byName.putIfAbsent(param.name(), new Attribute(param)));
    return new Definition(List.copyOf(byName.values()));
  }

  @Override
  public String @Nullable [] getLocales() {
    return null;
  }

  private record Definition(List<AttributeDefinition> attributes) implements ObjectClassDefinition {
    @Override
    public String getID() {
      return ContainerConfiguration.PID;
    }

    @Override
    public String getName() {
      return "jmca";
    }

    @Override
    public String getDescription() {
      return "The parameters of jmca's frameworks and components.";
    }

    @Override
    public AttributeDefinition @Nullable [] getAttributeDefinitions(int filter) {
      return filter == REQUIRED ? null : attributes.toArray(AttributeDefinition[]::new);
    }

    @Override
    public @Nullable InputStream getIcon(int size) {
      return null;
    }
  }

  private record Attribute(ParamInfo param) implements AttributeDefinition {
    @Override
    public String getID() {
      return param.name();
    }

    @Override
    public String getName() {
      return param.name();
    }

    @Override
    public String getDescription() {
      return param.help() + (param.settable() ? " A change reaches a running job." : "");
    }

    @Override
    public int getCardinality() {
      return 0;
    }

    /** Sizes, such as 64k, and numbers with names are text. */
    @Override
    public int getType() {
      return switch (param.enumerators().isEmpty() ? param.type() : "") {
        case "bool" -> BOOLEAN;
        case "int" -> INTEGER;
        case "long" -> LONG;
        case "double" -> DOUBLE;
        default -> STRING;
      };
    }

    /** A verbosity has names too, but takes any number. */
    @Override
    public String @Nullable [] getOptionValues() {
      return param.enumerators().containsKey(param.defaultValue())
          ? param.enumerators().keySet().toArray(String[]::new)
          : null;
    }

    @Override
    public String @Nullable [] getOptionLabels() {
      return getOptionValues();
    }

    /** Null says that there is no validation here. A host checks a value when it gets it. */
    @Override
    public @Nullable String validate(String value) {
      return null;
    }

    @Override
    public String[] getDefaultValue() {
      return new String[] {param.defaultValue()};
    }
  }
}
