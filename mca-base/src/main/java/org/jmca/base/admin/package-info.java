/**
 * The parameters' place in an OSGi container's Configuration Admin and Metatype services. Neither
 * API needs to be there: only {@code ConfigurationAccess} and {@code ParamMetatype} use them, and
 * are loaded when such a service asks.
 *
 * <p>Internal: it is exported only for jmca's own bundles, and may change in any release.
 */
@Export
@Version("1.0.0")
package org.jmca.base.admin;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
