/** How a rank ends when something goes wrong, in a JVM of its own or in somebody else's. */
package org.jmca.runtime.ending;
