/** Java objects as messages, for the API facades. */
package org.jmca.runtime.objects;
