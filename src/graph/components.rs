/// A union-find forest, in which a node's parent is never above the node.
pub struct Components(Vec<u32>);

impl Components {
    pub fn new(nodes: usize) -> Self {
        Self((0..nodes as u32).collect())
    }

    pub fn join(&mut self, one: u32, other: u32) {
        let (one, other) = (self.root(one), self.root(other));
        self.0[one.max(other) as usize] = one.min(other);
    }

    /// The lowest node of its component.
    pub fn root(&mut self, mut node: u32) -> u32 {
        while self.0[node as usize] != node {
            self.0[node as usize] = self.0[self.0[node as usize] as usize];
            node = self.0[node as usize];
        }
        node
    }

    /// For each node, the lowest of its component.
    pub fn into_labels(self) -> Vec<u32> {
        let mut labels = self.0;
        (0..labels.len()).for_each(|node| labels[node] = labels[labels[node] as usize]);
        labels
    }
}
