/** What the API facades share above plain messages: starting and completing requests. */
@Export
@Version("1.0.0")
package org.jmca.runtime.request;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
