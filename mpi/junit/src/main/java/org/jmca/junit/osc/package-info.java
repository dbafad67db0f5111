/** The contract test kit for osc components. {@link org.jmca.junit.osc.OscContract} starts it. */
@Export
@Version("1.0.0")
package org.jmca.junit.osc;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
