/** The contract test kit for pml components. {@link org.jmca.junit.pml.PmlContract} starts it. */
@Export
@Version("1.0.0")
package org.jmca.junit.pml;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
