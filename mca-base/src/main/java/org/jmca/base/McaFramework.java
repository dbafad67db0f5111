package org.jmca.base;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.osgi.annotation.bundle.Capability;

/**
 * Marks the interface that a framework's components implement, so that tools and hosts find the
 * framework without naming it. The interface holds its {@link Framework} in a constant named {@code
 * FRAMEWORK}. bnd turns this into a capability of the bundle that exports the interface.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Capability(
    namespace = McaFramework.NAMESPACE,
    attribute = {"name=${#name}", "class=${@class}"})
public @interface McaFramework {
  /** The namespace of a framework's capability. */
  String NAMESPACE = "org.jmca.framework";

  /** The framework's name, such as {@code btl}. */
  String name();
}
