// The core: .rbk files played with no engine. 'rigbake/three' draws them.
export {Asset} from './asset.js';
export {Character} from './character.js';
export {loadRuntime} from './files.js';
export {readMeshes} from './meshes.js';
