/** Java objects as messages, for the API facades. */
@Export
@Version("1.0.0")
package org.jmca.runtime.objects;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
