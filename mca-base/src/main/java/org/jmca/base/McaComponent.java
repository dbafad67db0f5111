package org.jmca.base;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.osgi.annotation.bundle.Capability;
import org.osgi.annotation.bundle.Requirement;

/**
 * Gives a public class with a public no-argument constructor its identity as a component.
 *
 * <p>bnd turns this into the bundle's capability and its requirement on the MCA. The import of the
 * framework's package is the requirement on that API. Both reach from the version built against up
 * to the next major, so the OSGi resolver refuses an incompatible bundle. The component's version
 * is its bundle's, and its API version that of the imported package named after the framework.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Capability(
    namespace = McaComponent.NAMESPACE,
    attribute = {
      "framework=${#framework}",
      "name=${#name}",
      "aliases=\"${#aliases}\"",
      "class=${@class}",
      "mca:Version=1.0.0",
      "wire:Long=${#wire}",
      "onDemand=${#onDemand}"
    })
@Requirement(namespace = McaComponent.MCA_NAMESPACE, name = "base", version = "1.0.0")
public @interface McaComponent {
  /** The namespace of a component's capability. */
  String NAMESPACE = "org.jmca.component";

  /** The namespace in which the MCA offers its own version. */
  String MCA_NAMESPACE = "org.jmca.mca";

  /** The framework's name, such as {@code btl}. */
  String framework();

  /** The component's name, such as {@code sm}. */
  String name();

  /** Other names, accepted in selection lists and in the names of parameters. */
  String[] aliases() default {};

  /** The default of {@code FRAMEWORK_NAME_priority}. */
  int priority() default 0;

  /**
   * Whether a host may put off opening it until its framework is needed. See {@link
   * Mca#isWantedAtStart}.
   */
  boolean onDemand() default false;

  /** The version of what this component exchanges with its peers. Only equal versions talk. */
  int wire() default 1;
}
