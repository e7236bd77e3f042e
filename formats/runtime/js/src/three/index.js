// Plays .rbk files in three.js.
import {Loader} from 'three';

import {Asset} from '../asset.js';
import {loadRuntime, readBytes} from '../files.js';
import {RBKAsset} from './asset.js';
import {loadImages} from './textures.js';

export {loadRuntime, RBKAsset};
export {RBKPath} from './path.js';
export {RBKInstance} from './instance.js';

/** @extends {Loader<RBKAsset>} */
export class RBKLoader extends Loader {
  /**
   * @param {string} url @param {(asset: RBKAsset) => void} onLoad
   * @param {unknown} [_onProgress] @param {(error: unknown) => void} [onError]
   */
  load(url, onLoad, _onProgress, onError) {
    const {manager} = this, place = this.path + url;
    manager.itemStart(place);
    this.read(place)
      .then((bytes) => this.parseAsync(bytes, this.resourcePath || place.slice(0, place.lastIndexOf('/') + 1)))
      .then(onLoad, (error) => {
        const named = new Error(String(error.message).includes(url) ? error.message : `${url}: ${error.message}`);
        manager.itemError(place);
        if (!onError) throw named;
        onError(named);
      })
      .finally(() => manager.itemEnd(place));
  }

  /** @param {Uint8Array | ArrayBuffer} bytes @param {string} folder Of the images that lie beside the file. */
  async parseAsync(bytes, folder = '') {
    const core = new Asset(await loadRuntime(), bytes);
    try {
      return new RBKAsset(core, await loadImages(core, (name) => this.read(folder + name)));
    } catch (error) {
      core.dispose();
      throw error;
    }
  }

  /**
   * @private
   * @param {string} url
   */
  read(url) {
    return readBytes(this.manager.resolveURL(url),
      {headers: this.requestHeader, credentials: this.withCredentials ? 'include' : 'same-origin'});
  }
}
