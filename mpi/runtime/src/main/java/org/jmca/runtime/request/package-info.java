/** What the API facades share above plain messages: starting and completing requests. */
package org.jmca.runtime.request;
