/**
 * A Modular Component Architecture: what a component, and the code that selects one, sees of it.
 *
 * <p>A {@link org.jmca.base.Framework} names an interface. A {@link org.jmca.base.Component}
 * implements it, carries {@link org.jmca.base.McaComponent}, and makes modules. Each host, such as
 * a rank, has one {@link org.jmca.base.Mca}, with its own parameters, counters and instance of
 * every component.
 *
 * <ol>
 *   <li><b>Register.</b> The parameter named after the framework filters the components; one that
 *       is filtered out loads no class. The others are constructed, their static {@link
 *       org.jmca.base.Param} fields are registered, and {@code register} runs.
 *   <li><b>Open.</b> {@code open} runs, after the frameworks that this one depends on have opened.
 *   <li><b>Query.</b> Any number of times, the component answers with an {@link
 *       org.jmca.base.Offer}. Each query has a scope of its own.
 *   <li><b>Select.</b> A module that loses is closed at once; one that wins, with its {@link
 *       org.jmca.base.Selection}. The module's {@code close} runs if it has one, then its scope's.
 *   <li><b>Close.</b> After its last module, the component's {@code close} runs, then its scope's.
 * </ol>
 *
 * <p>A component that throws is named once and left out, and the others go on. A {@link
 * org.jmca.base.FatalException}, such as a bad parameter value, reaches the caller instead.
 */
@Export
@Version("1.1.0")
@Capability(namespace = McaComponent.MCA_NAMESPACE, name = "base", version = "1.0.0")
package org.jmca.base;

import org.osgi.annotation.bundle.Capability;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
